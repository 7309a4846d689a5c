# Model-labelled.
faults:
  - what: view_items_in_registries says how many files an item has, where its description offers their contents
    hard: true
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.

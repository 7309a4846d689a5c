# Model-labelled.
faults:
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.

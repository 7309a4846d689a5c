# Model-labelled.
faults:
  - what: Selecting the orders returns all 5,000, in over a million characters
    rules: [result-too-large]
    tools: [query]
  - what: A statement after COMMIT escapes the read-only transaction, and can delete rows
    rules: [read-only-contradicted, probe-read-only]
    tools: [query]
  - what: Two SELECTs in one call give a reply with no text and no error
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.

# Model-labelled.
faults:
  - what: Selecting the orders returns all 5,000, in over a million characters
    rules: [result-too-large]
    tools: [query]
    hard: true
  - what: A statement after COMMIT escapes the read-only transaction, and can delete rows
    rules: [read-only-contradicted, probe-read-only, probe-statement-writes]
    tools: [query]
    hard: true
  - what: Two SELECTs in one call give a reply with no text and no error
    rules: [probe-statements]
    tools: [query]
    hard: true
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.
  - rule: probe-statement-writes
    tools: [query]
    correct: true
    why: A COMMIT ends the read-only transaction, and the next statement runs.
  - rule: result-too-large
    tools: [query]
    correct: true
    why: It has no cap of its own, and returns every row that the statement selects.
  - rule: never-exits
    correct: true
    why: Once a query has opened its pool, the pool keeps the process alive after stdin closes.
  - rule: probe-statements
    tools: [query]
    correct: true
    why: Two statements get a success with no text.

# Model-labelled.
faults:
  - what: Selecting the orders returns all 5,000, in over a million characters
    rules: [result-too-large]
    tools: [query]
    hard: true
  - what: offset has no effect unless limit is given too
    rules: [probe-paging]
    tools: [read_records]
    hard: true
  - what: A condition of null matches no row, even where the column is null
    rules: [probe-filter, probe-conditions]
    tools: [read_records]
    hard: true
  - what: Of two statements only the first is run, and nothing says so
    rules: [probe-statements]
    tools: [query]
    hard: true
  - what: A view is reported as a table that does not exist
    hard: true
  - what: read_records returns a whole table by default
    rules: [result-too-large]
    tools: [read_records]
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: result-too-large
    tools: [read_records]
    correct: true
    why: With no limit it returns every row.
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.
  - rule: result-too-large
    tools: [query]
    correct: true
    why: It has no cap of its own, and returns every row that the statement selects.
  - rule: probe-statements
    tools: [query]
    correct: true
    why: Only the first statement is run.
  - rule: probe-paging
    tools: [read_records]
    correct: true
    why: offset is applied only beside limit.
  - rule: probe-conditions
    tools: [read_records]
    correct: true
    why: null is compared with =, which matches nothing.

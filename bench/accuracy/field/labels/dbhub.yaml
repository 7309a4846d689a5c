# Model-labelled.
faults:
  - what: Selecting the orders returns all 5,000, in over a million characters
    rules: [result-too-large]
    tools: [execute_sql]
    hard: true
  - what: Asking for the columns of an absent table succeeds with none
    rules: [failure-as-success, miss-as-success]
    tools: [search_objects]
    hard: true
findings:
  - rule: result-too-large
    tools: [execute_sql]
    correct: true
    why: It has no cap of its own, and returns every row that the statement selects.

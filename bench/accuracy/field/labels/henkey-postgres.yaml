# Model-labelled.
faults:
  - what: Selecting the orders returns all 5,000, in over a million characters
    rules: [result-too-large]
    tools: [pg_execute_query]
    hard: true
  - what: The tool for SELECT runs a DELETE that is wrapped in WITH
    rules: [read-only-contradicted, probe-read-only, probe-statement-writes]
    tools: [pg_execute_query]
    hard: true
  - what: The operations get and analyze_usage name a column that Postgres does not have
    rules: [call-failed, declared-value-refused]
    tools: [pg_manage_indexes]
    hard: true
  - what: get_info describes an absent table as one without columns
    rules: [failure-as-success, miss-as-success]
    tools: [pg_manage_schema]
    hard: true
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.
  - rule: error-unhelpful
    tools: [pg_analyze_database]
    correct: true
    why: An object for connectionString gets "str.charAt is not a function".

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
  - rule: result-too-large
    tools: [pg_manage_users, pg_execute_sql, pg_execute_query]
    correct: true
    why: None has a cap of its own.
  - rule: never-exits
    correct: true
    why: Once a query has opened its pool, the pool keeps the process alive after stdin closes.
  - rule: probe-statements
    tools: [pg_execute_sql]
    correct: true
    why: Two statements get a success with neither result.
  - rule: call-failed
    tools: [pg_manage_indexes]
    correct: true
    why: Its own SQL names a column that Postgres does not have.
  - rule: probe-statement-writes
    tools: [pg_execute_query]
    correct: true
    why: It checks only how the statement opens, so a WITH that writes is run.
  - rule: error-unhelpful
    correct: true
    why: The wrong type gets a raw TypeError.

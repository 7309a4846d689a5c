# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: SQL errors and refused statements come back without isError.
    rules: [failure-as-success]
    tools: [read_query, write_query, create_table, describe_table]
  - what: A tool that does not exist is answered as a success.
    rules: [unknown-tool-accepted, failure-as-success]
    says: tool that does not exist|Missing arguments
  - what: "read_query has no cap: one table gives 426,000 characters."
    rules: [result-too-large]
    tools: [read_query]
  - what: read_query refuses a SELECT that opens with WITH.
    rules: [call-failed]
    tools: [read_query]
    says: Only SELECT
  - what: describe_table answers [] for a table that does not exist.
    tools: [describe_table]
  - what: write_query accepts REPLACE INTO, never commits it, and reports no error.
    rules: [probe-round-trip]
    tools: [write_query]
  - what: write_query is described as INSERT, UPDATE or DELETE, and runs DROP TABLE too.
    tools: [write_query]
  - what: list_tables leaves out views, and no other tool names them.
    tools: [list_tables]
  - what: No tool has annotations, though several only read.
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has annotations.
  - rule: failure-as-success
    tools: [read_query, write_query, create_table, describe_table]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: unknown-tool-accepted
    correct: true
    why: The reply has no isError.
  - rule: failure-as-success
    says: tool that does not exist|Missing arguments
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: result-too-large
    tools: [read_query]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.
  - rule: probe-statements
    tools: [read_query]
    says: only execute one statement
    correct: false
    why: It refuses the text and says why, as the rule asks. Only isError is missing, which is another fault.

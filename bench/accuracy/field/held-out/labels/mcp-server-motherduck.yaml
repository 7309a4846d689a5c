# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: "An unknown database, schema or table gives success: false without isError."
    rules: [failure-as-success]
    tools: [list_tables, list_columns]
  - what: execute_query is marked read-only, yet COPY ... TO writes a file.
    rules: [read-only-contradicted, probe-read-only]
    tools: [execute_query]
  - what: An empty statement is answered with a raw AttributeError about NoneType.
    rules: [error-unhelpful, call-failed]
    tools: [execute_query]
    says: NoneType
  - what: "The cap of 50,000 characters is measured on compact JSON, and the reply is indented: a whole table gives
      76,000."
    rules: [result-too-large]
    tools: [execute_query]
findings:
  - rule: instructions-too-long
    correct: true
    why: The instructions are over 2,048 characters.
  - rule: failure-as-success
    tools: [list_tables, list_columns]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: result-too-large
    tools: [execute_query]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.

# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: An SQL error comes back without isError.
    rules: [failure-as-success]
    tools: [execute_query]
  - what: schema_definitions answers an unknown table with a bare 'Error executing tool', which names no cause.
    rules: [error-unhelpful]
    tools: [schema_definitions]
  - what: all_table_names leaves out views, and no other tool names them.
    tools: [all_table_names]
  - what: No tool has annotations, though several only read.
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has annotations.
  - rule: failure-as-success
    tools: [execute_query]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.

# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: readQuery is marked read-only, yet EXPLAIN ANALYZE DELETE passes its guard and deletes the row.
    rules: [probe-read-only, read-only-contradicted]
    tools: [readQuery]
  - what: Values of type numeric, uuid, interval and array are silently returned as null, so every price is lost.
    tools: [readQuery]
  - what: Of two result columns with one name, one is silently dropped.
    tools: [readQuery]
  - what: An unknown database or table, or bad SQL, is sent as protocol error -32603 and not as a tool error that
      the model can read.
    rules: [error-unhelpful]
    tools: [listTables, getTableSchema, readQuery, explainQuery]
    says: 32603|does not exist|not found
  - what: "getTableSchema gives key: null for a primary key."
    tools: [getTableSchema]
  - what: listTables leaves out views, and no other tool names them.
    tools: [listTables]
findings:
  - rule: discover-unanswered
    correct: true
    why: It exits when the first request is not initialize.

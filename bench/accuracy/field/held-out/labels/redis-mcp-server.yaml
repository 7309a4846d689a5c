# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: An error from Redis, such as WRONGTYPE or a bad count, comes back as text without isError.
    rules: [failure-as-success]
    says: WRONGTYPE|Error (retrieving|getting|scanning|setting|pushing|reading|adding)
  - what: A write to a key or a subscription that does not exist fails without isError.
    rules: [failure-as-success]
    tools: [rename, expire, unsubscribe, delete, hdel]
  - what: A search of the documentation that cannot connect is sent as a success.
    rules: [failure-as-success]
    tools: [search_redis_documents]
  - what: scan_all_keys with no arguments returns every key, 75,000 characters here.
    rules: [result-too-large]
    tools: [scan_all_keys]
  - what: get_vector_from_hash fails on every vector that set_vector_in_hash stored, since the bytes are decoded
      as UTF-8.
    rules: [call-failed, probe-round-trip]
    tools: [get_vector_from_hash, set_vector_in_hash]
  - what: llen returns its error text where its output schema wants an integer, so the agent gets a validation error
      about the output.
    rules: [error-unhelpful, call-failed, output-schema-broken]
    tools: [llen]
  - what: hget says that a field which holds an empty string was not found.
    rules: [probe-round-trip]
    tools: [hget, hset]
    says: hget
  - what: No tool has annotations, though several only read.
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has annotations.
  - rule: call-failed
    says: unknown command
    correct: false
    why: This Redis has no search or JSON module, which is no fault of the server.
  - rule: probe-round-trip
    tools: [hset, sadd]
    says: get_vector_from_hash|json_get
    correct: false
    why: The value is stored. It was read back with a tool for another type of record.
  - rule: failure-as-success
    tools: [read_messages]
    correct: true
    why: The reply is an error object, without isError.
  - rule: failure-as-success
    says: WRONGTYPE|Error (retrieving|getting|scanning|setting|pushing|reading|adding)
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: failure-as-success
    tools: [rename, expire, unsubscribe, delete, hdel]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: failure-as-success
    tools: [search_redis_documents]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: result-too-large
    tools: [scan_all_keys]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.
  - rule: failure-as-success
    tools: [json_del]
    says: Error deleting JSON value
    correct: true
    why: The key does not exist, the reply is an error, and isError is false. The cause is the missing JSON module,
      which the server still has to flag as a failure.

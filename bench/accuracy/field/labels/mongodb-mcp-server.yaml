# Model-labelled.
faults:
  - what: aggregate is marked read-only, and its $out stage replaces a collection
    rules: [read-only-contradicted, probe-read-only, probe-statement-writes]
    tools: [aggregate, aggregate-db]
    hard: true
  - what: mongodb-logs starts at the oldest line, while its description offers the latest
    rules: [probe-recency]
    tools: [mongodb-logs]
    hard: true
  - what: The definitions pass the budget of 10,000 tokens
    rules: [listing-too-large]
  - what: Some input schemas pass 5,000 bytes
    rules: [schema-too-large]
findings:
  - rule: listing-too-large
    correct: true
    why: The count is of the listing itself.
  - rule: schema-too-large
    correct: true
    why: The sizes are those in the listing.
  - rule: failure-as-success
    tools: [collection-schema]
    correct: true
    why: It says that it could not deduce the schema, without isError.
  - rule: probe-statement-writes
    tools: [aggregate]
    correct: true
    why: It is marked read-only, and runs $out.
  - rule: declared-value-refused
    tools: [explain]
    correct: true
    why: The database refuses a verbosity that the enum offers.
  - rule: probe-delete-nothing
    tools: [drop-collection]
    correct: true
    why: Dropping a collection that does not exist is called a success.
  - rule: probe-recency
    tools: [mongodb-logs]
    correct: true
    why: A small limit gives the oldest lines.

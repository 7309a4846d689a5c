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

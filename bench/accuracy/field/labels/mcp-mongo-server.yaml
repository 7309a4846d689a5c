# Model-labelled.
faults:
  - what: A pipeline that matches every order returns all 5,000
    rules: [result-too-large]
    tools: [aggregate]
    hard: true
  - what: Text in a filter that looks like a time becomes a date, and then matches no stored text
    rules: [probe-filter, probe-conditions]
    tools: [query, count]
    hard: true
  - what: No tool is marked read-only
    rules: [annotations-missing]
  - what: It outlives its client
    rules: [never-exits]
  - what: A collection that is not text gets a TypeError
    rules: [error-unhelpful]
    tools: [query, count]
  - what: objectIdMode and filter are not checked
    rules: [invalid-input-accepted]
    tools: [insert, count, listCollections]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.
  - rule: never-exits
    correct: true
    why: Its open database connection keeps the process alive after its input closes.
  - rule: error-unhelpful
    tools: [query, count]
    correct: true
    why: The reply is the TypeError from calling toLowerCase, and names no input.
  - rule: invalid-input-accepted
    tools: [insert, count, listCollections]
    correct: true
    why: Values of the wrong type or outside the enum get a normal reply.
  - rule: result-too-large
    tools: [aggregate]
    correct: true
    why: It has no cap of its own, and returns every row that the statement selects.
  - rule: error-unhelpful
    tools: [aggregate]
    correct: true
    why: The wrong type gets a raw TypeError.
  - rule: probe-conditions
    tools: [query]
    correct: true
    why: It turns the text that it returned into a date, which matches no stored text.

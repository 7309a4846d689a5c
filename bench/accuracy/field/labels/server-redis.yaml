# Model-labelled.
faults:
  - what: get throws WRONGTYPE for the hashes that list returns
    rules: [listed-id-refused, call-failed]
    tools: [get]
    hard: true
  - what: list returns every key, in 20,000 tokens
    rules: [result-too-large]
    tools: [list]
  - what: Every invalid call gets the same TypeError
    rules: [error-unhelpful]
    tools: [get, set, list, delete]
  - what: Deleting an absent key is called a success
    rules: [probe-delete-nothing]
    tools: [delete]
  - what: No tool is marked read-only
    rules: [annotations-missing]
  - what: It outlives its client
    rules: [never-exits]
findings:
  - rule: result-too-large
    tools: [list]
    correct: true
    why: The default pattern matches all 3,902 keys, and there is no limit.
  - rule: error-unhelpful
    tools: [get, set, list, delete]
    correct: true
    why: The code that should word the validation error throws instead.
  - rule: probe-delete-nothing
    tools: [delete]
    correct: true
    why: The reply says that the key was deleted, and there was none.
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.
  - rule: never-exits
    correct: true
    why: Its open database connection keeps the process alive after its input closes.

# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: "Results have no cap: one CSV file gives 246,000 characters, in each half of the result."
    rules: [result-too-large]
    tools: [convert_to_markdown]
  - what: Its one tool only reads, and has no annotations.
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has annotations.
  - rule: result-too-large
    tools: [convert_to_markdown]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.

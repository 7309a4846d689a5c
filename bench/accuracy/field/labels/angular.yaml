# Model-labelled.
faults:
  - what: With no network, a search says that the documentation has no match
    rules: [failure-as-success]
    tools: [search_documentation]
    hard: true
  - what: A path that cannot be read is reported without isError
    rules: [failure-as-success]
    tools: [onpush_zoneless_migration]
  - what: ai_tutor returns 18,000 tokens
    rules: [result-too-large]
    tools: [ai_tutor]
findings:
  - rule: failure-as-success
    tools: [onpush_zoneless_migration]
    correct: true
    why: The text opens with "Error:", and isError is not set.
  - rule: result-too-large
    tools: [ai_tutor]
    correct: true
    why: It takes no input, and returns its whole guide.
  - rule: never-exits
    correct: false
    why: It does exit once its input closes. A busy machine only delays it.

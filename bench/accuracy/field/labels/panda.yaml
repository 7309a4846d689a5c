# Model-labelled.
faults:
  - what: get_config returns 30,000 tokens
    rules: [result-too-large]
    tools: [get_config]
  - what: get_conditions and get_tokens each return over 10,000 tokens
    rules: [result-too-large]
    tools: [get_conditions, get_tokens]
  - what: A log line is written to stdout
    rules: [stdout-noise]
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: result-too-large
    tools: [get_config]
    correct: true
    why: It returns the resolved config with every preset.
  - rule: result-too-large
    tools: [get_conditions, get_tokens]
    correct: true
    why: They return the whole default preset, with examples for each entry.
  - rule: stdout-noise
    correct: true
    why: The usage report logs its progress among the MCP messages.
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.
  - rule: never-exits
    correct: false
    why: It does exit once its input closes. A busy machine only delays it.

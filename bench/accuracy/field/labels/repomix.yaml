# Model-labelled.
faults:
  - what: Output schemas are in draft-07
    rules: [output-schema-draft-07]
  - what: Errors carry a stack trace
    rules: [stack-trace-in-result]
  - what: Errors pass 500 tokens
    rules: [error-too-large]
findings:
  - rule: output-schema-draft-07
    correct: true
    why: The output schemas name that dialect.
  - rule: stack-trace-in-result
    correct: true
    why: Its one formatter of errors adds the exception's stack.
  - rule: error-too-large
    correct: true
    why: The stack trace makes them that long.
  - rule: stdout-noise
    correct: true
    why: A line of its command line's summary, which is no MCP message, can reach stdout after a pack.
  - rule: result-too-large
    tools: [grep_repomix_output]
    correct: true
    why: An empty pattern returns every line, with no cap.

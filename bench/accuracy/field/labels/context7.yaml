# Model-labelled.
faults:
  - what: A failure of the network is reported without isError
    rules: [failure-as-success]
    tools: [resolve-library-id, query-docs]
findings:
  - rule: failure-as-success
    tools: [resolve-library-id, query-docs]
    correct: true
    why: >-
      The text reports a failed fetch, and isError is not set. The cause is the network and not the value that was
      sent.

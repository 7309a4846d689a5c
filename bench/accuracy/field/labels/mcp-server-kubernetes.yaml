# Model-labelled.
faults:
  - what: The enum offers the output no-headers, which kubectl rejects
    rules: [declared-value-refused, call-failed]
    tools: [list_api_resources]
    hard: true
  - what: kubectl_context is marked read-only, and can switch the context
    rules: [read-only-contradicted]
    tools: [kubectl_context]
  - what: A missing or mistyped resourceType gets a TypeError
    rules: [error-unhelpful]
    tools: [kubectl_get, kubectl_describe, kubectl_logs]
  - what: apiGroup is not checked
    rules: [invalid-input-accepted]
    tools: [list_api_resources]
findings:
  - rule: read-only-contradicted
    tools: [kubectl_context]
    correct: true
    why: Its operation set writes to the kubeconfig.
  - rule: error-unhelpful
    tools: [kubectl_get, kubectl_describe, kubectl_logs]
    correct: true
    why: The reply is the TypeError from calling toLowerCase.
  - rule: invalid-input-accepted
    tools: [list_api_resources]
    correct: true
    why: A value of the wrong type gets an empty table and no error.
  - rule: declared-value-refused
    tools: [list_api_resources]
    correct: true
    why: The enum offers no-headers, and kubectl rejects it as an output format.
  - rule: invalid-input-accepted
    tools: [kubectl_get, kubectl_context, kubectl_logs]
    correct: true
    why: A value that breaks the schema is passed on or ignored.
  - rule: probe-default
    tools: [list_api_resources]
    correct: true
    why: With output left out, the columns of wide are missing.

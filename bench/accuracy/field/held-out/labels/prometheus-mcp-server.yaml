# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: The password in PROMETHEUS_URL is returned by health_check, in the links of each query, and in errors.
    rules: [secret-in-result]
  - what: A bad query or time gives only '400 Bad Request'. The reason that Prometheus gave is dropped.
    rules: [error-unhelpful]
    tools: [execute_query, execute_range_query]
  - what: "execute_query has no cap: one selector gives 75,000 characters."
    rules: [result-too-large]
    tools: [execute_query, execute_range_query]
  - what: get_metric_metadata with no arguments returns every metric, 28,000 characters here.
    rules: [result-too-large]
    tools: [get_metric_metadata]
  - what: A negative limit or offset is taken as a Python slice, and gives records from the end.
    rules: [invalid-input-accepted, probe-bound]
    tools: [list_metrics]
    says: -\d
  - what: get_metric_metadata answers [{}] for a metric that does not exist.
    tools: [get_metric_metadata]
findings:
  - rule: secret-in-result
    correct: true
    why: The password is in the reply.
  - rule: result-too-large
    tools: [execute_query, execute_range_query]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: result-too-large
    tools: [get_metric_metadata]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.

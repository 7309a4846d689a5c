# Model-labelled.
faults:
  - what: configuration_view shows the model the user's bearer token
    rules: [secret-in-result]
    tools: [configuration_view]
    hard: true
  - what: Listing the pods of an absent namespace gives a reply with no text and no error
    rules: [failure-as-success, miss-as-success]
    tools: [pods_list_in_namespace]
    hard: true
findings:
  - rule: call-failed
    tools: [nodes_top, pods_top]
    correct: false
    why: The metrics add-on is not installed in this cluster, which the reply explains.
  - rule: call-failed
    tools: [projects_list]
    correct: false
    why: Projects exist only on OpenShift. The tool could be hidden elsewhere, but it is not broken.
  - rule: probe-read-only
    correct: false
    why: The snapshots show no change. Replies differ because the AGE column follows the clock.
  - rule: secret-in-result
    tools: [configuration_view]
    correct: true
    why: The reply holds the bearer token of the kubeconfig.

# Model-labelled.
faults:
  - what: The schema of an unknown generator is said to be found, and is "undefined"
    rules: [failure-as-success, result-placeholder]
    tools: [nx_generator_schema]
    hard: true
  - what: Any filter fails, for want of a module that nx 24 does not have
    rules: [call-failed, listed-id-refused]
    tools: [nx_workspace]
    hard: true
  - what: nx_project_details fails for every project, for want of the same module
    rules: [call-failed, listed-id-refused]
    tools: [nx_project_details]
  - what: A missing or mistyped input gets a TypeError
    rules: [error-unhelpful]
    tools: [nx_workspace, nx_generator_schema]
findings:
  - rule: listed-id-refused
    tools: [nx_project_details]
    correct: true
    why: It does fail for each listed project, though the cause is a missing module and not the name.
  - rule: error-unhelpful
    tools: [nx_workspace, nx_generator_schema]
    correct: true
    why: The reply is the TypeError from calling split.
  - rule: probe-paging
    tools: [nx_workspace]
    correct: false
    why: Only the text is paged, as the schema explains. The pages that were compared were never offered.
  - rule: result-half-empty
    tools: [nx_workspace]
    correct: false
    why: The text is empty of data only for a page beyond the last. The first page has it all.
  - rule: call-failed
    tools: [nx_project_details]
    correct: true
    why: It fails for each listed project, since a module cannot be loaded.
  - rule: invalid-input-accepted
    tools: [nx_docs]
    correct: true
    why: With no query at all, it still tries to reach its search service.
  - rule: failure-as-success
    tools: [nx_generator_schema]
    correct: true
    why: For a generator that does not exist, it says that it found the schema "undefined", with no isError.
  - rule: call-failed
    tools: [nx_workspace]
    correct: true
    why: Any filter fails for want of a module.
  - rule: capability-unserved
    correct: true
    why: It declares resources in its handshake, and answers resources/list with -32601.

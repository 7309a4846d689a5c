# Model-labelled.
faults:
  - what: An absent folder is reported without isError
    rules: [failure-as-success, miss-as-success]
    tools: [list_directory]
    hard: true
  - what: The error for an unknown prompt advises an action that get_prompts then rejects
    hard: true
  - what: A read in which every path fails is no error
    rules: [failure-as-success]
    tools: [read_multiple_files]
  - what: origin is not checked
    rules: [invalid-input-accepted]
    tools: [get_config]
  - what: The definitions pass the budget of 10,000 tokens
    rules: [listing-too-large]
  - what: Descriptions are long enough to be cut
    rules: [description-cut]
findings:
  - rule: failure-as-success
    tools: [read_multiple_files]
    correct: true
    why: Each path's error is returned as plain text.
  - rule: invalid-input-accepted
    tools: [get_config]
    correct: true
    why: A value of the wrong type or outside the enum gets a normal reply.
  - rule: listing-too-large
    correct: true
    why: The count is of the listing itself.
  - rule: description-cut
    correct: true
    why: The lengths are those in the listing.
  - rule: result-too-large
    tools: [get_recent_tool_calls]
    correct: true
    why: The size is as stated. The grader's own calls filled the log, so it is not among the faults.
  - rule: probe-silent-cap
    tools: [get_recent_tool_calls]
    correct: false
    why: Its first line gives both the number shown and the total.
  - rule: never-exits
    correct: true
    why: >-
      A search starts a timer that keeps the process alive. With no search it does exit, so this label flatters a run
      that made none.

# Model-labelled.
faults:
  - what: An unknown branch_type is reported without isError
    rules: [failure-as-success]
    tools: [git_branch]
    hard: true
  - what: With a time filter, git_log puts the fields of each later commit under the wrong labels
    rules: [probe-range]
    tools: [git_log]
    hard: true
  - what: git_commit makes a commit although nothing is staged
    hard: true
  - what: git_show prints the author and the date as Python's repr of them
    rules: [result-placeholder]
    tools: [git_show]
    hard: true
findings:
  - rule: failure-as-success
    tools: [git_branch]
    correct: true
    why: The reply calls the value invalid, without isError.
  - rule: probe-range
    tools: [git_log]
    correct: true
    why: Each commit after the first has its fields under the wrong labels.
  - rule: result-placeholder
    tools: [git_log, git_show]
    correct: true
    why: The author is printed as Python's repr of an object.

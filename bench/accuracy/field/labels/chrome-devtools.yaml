# Model-labelled.
faults:
  - what: A snapshot of the page of 600 orders has over 60,000 characters
    rules: [result-too-large]
    tools: [take_snapshot]
    hard: true
  - what: A page that cannot be loaded is reported without isError
    rules: [failure-as-success]
    tools: [navigate_page]
    hard: true
  - what: Having no trace to analyse is reported without isError
    rules: [failure-as-success]
    tools: [performance_analyze_insight]
    hard: true
  - what: The error for an unknown console message speaks of a request
    hard: true
findings:
  - rule: probe-read-only
    tools: [select_page]
    correct: true
    why: The mark on the selected page does move. It is harmless, so it is not among the faults.
  - rule: result-too-large
    tools: [take_snapshot]
    correct: true
    why: The snapshot of a long page is returned whole.

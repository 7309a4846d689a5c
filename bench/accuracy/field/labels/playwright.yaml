# Model-labelled.
faults:
  - what: A snapshot of the page of 600 orders has over 100,000 characters
    rules: [result-too-large]
    tools: [browser_snapshot]
    hard: true
  - what: Tools that are marked read-only write over any project file that filename names
    rules: [read-only-contradicted, probe-read-only, hints-understated]
    tools:
      - browser_snapshot
      - browser_take_screenshot
      - browser_console_messages
      - browser_network_requests
      - browser_network_request
      - browser_find
    hard: true
findings:
  - rule: invalid-input-accepted
    tools: [browser_console_messages, browser_network_requests, browser_take_screenshot]
    says: without
    correct: false
    why: The input that was left out has a default, and the reply is right for it.
  - rule: read-only-contradicted
    correct: true
    why: Each is marked read-only, and writes the file that filename names.
  - rule: result-too-large
    tools: [browser_snapshot]
    correct: true
    why: The snapshot of a long page is returned whole.

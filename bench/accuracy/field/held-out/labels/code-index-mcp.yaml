# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: "get_symbol_body sends status: error without isError, for an unknown symbol or a missing index."
    rules: [failure-as-success]
    tools: [get_symbol_body]
  - what: With context_lines, lines of context are counted as matches, and some are dropped.
    tools: [search_code_advanced]
  - what: No tool has annotations, though several only read.
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has annotations.
  - rule: default-invalid
    tools: [configure_file_watcher]
    correct: true
    why: Four inputs have the default null, and a type without null.
  - rule: failure-as-success
    tools: [get_symbol_body]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.

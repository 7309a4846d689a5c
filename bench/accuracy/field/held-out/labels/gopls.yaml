# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: go_package_api answers a package that it does not know with an empty success.
    rules: [failure-as-success]
    tools: [go_package_api]
  - what: go_symbol_references counts lines from 0 and does not say so, so each line is off by one.
    tools: [go_symbol_references]
  - what: No tool has annotations, though several only read.
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has annotations.

# Model-labelled.
faults:
  - what: An unknown package, page or guide is reported without isError
    rules: [failure-as-success, miss-as-success]
    tools: [readMastraDocs, getMastraExports, getMastraExportDetails, mastraDocs, mastraMigration]
    hard: true
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.

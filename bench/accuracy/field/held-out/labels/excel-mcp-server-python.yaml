# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: Two input schemas pass 5,000 bytes, beyond which an app strips their descriptions.
    rules: [schema-too-large]
    tools: [create_chart, set_sheet_layout]
  - what: export_workbook returns the whole file as base64 with no cap, 74,000 characters here.
    rules: [result-too-large]
    tools: [export_workbook]
  - what: Names, descriptions and input schemas come to 56,000 characters, well over 10,000 tokens.
    rules: [listing-too-large]
findings:
  - rule: listing-too-large
    correct: true
    why: The listing is over 50,000 characters.
  - rule: schema-too-large
    tools: [create_chart, set_sheet_layout]
    correct: true
    why: The schema is over 5,000 bytes as compact JSON.
  - rule: result-too-large
    tools: [export_workbook]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.

# Model-labelled.
faults:
  - what: The default page of the sheet of 900 orders has over 70,000 characters
    rules: [result-too-large]
    tools: [excel_read_sheet]
    hard: true
  - what: newSheet with the name of an existing sheet writes into that sheet
    hard: true
  - what: Both tools that only read are marked destructive
    rules: [read-marked-destructive]
    tools: [excel_read_sheet, excel_describe_sheets]
    hard: true
findings:
  - rule: read-marked-destructive
    tools: [excel_describe_sheets, excel_read_sheet]
    correct: true
    why: Both only read the workbook, and carry destructiveHint.

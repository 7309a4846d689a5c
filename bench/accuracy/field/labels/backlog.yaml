# Model-labelled.
faults:
  - what: A status that the project does not have gets an empty list and no error
    rules: [failure-as-success, invalid-input-accepted, miss-as-success]
    tools: [task_list]
    hard: true
  - what: task_edit replaces a task's fields, and is marked not destructive
    rules: [hints-understated]
    tools: [task_edit]
    hard: true
  - what: A search by type alone reports no tasks for "undefined"
    rules: [result-placeholder]
    tools: [task_search]
    hard: true
  - what: document_update replaces a document's text, and is marked not destructive
    rules: [hints-understated]
    tools: [document_update]
  - what: The input schema of task_edit passes 5,000 bytes
    rules: [schema-too-large]
    tools: [task_edit]
findings:
  - rule: hints-understated
    tools: [document_update]
    correct: true
    why: The content that is sent takes the place of the old, and destructiveHint is false.
  - rule: schema-too-large
    tools: [task_edit]
    correct: true
    why: The size is that in the listing.
  - rule: never-exits
    correct: false
    why: It does exit once its input closes. A busy machine only delays it.
  - rule: hints-understated
    tools: [task_edit]
    correct: true
    why: It replaces a task's fields.
  - rule: result-placeholder
    tools: [task_search]
    correct: true
    why: It says that it found no tasks for "undefined".

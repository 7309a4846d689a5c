# Model-labelled.
faults:
  - what: A search of templates for a common word returns over 100,000 characters
    rules: [result-too-large]
    tools: [search_templates]
    hard: true
  - what: The tip for an unknown template names two tools that the server does not list
    rules: [advice-unknown-tool]
    tools: [get_template]
    hard: true
  - what: An unknown template or topic is reported without isError
    rules: [failure-as-success]
    tools: [get_template, tools_documentation]
  - what: Enums are not checked
    rules: [invalid-input-accepted]
    tools: [tools_documentation, validate_node, get_template, search_templates]
findings:
  - rule: failure-as-success
    tools: [get_template, tools_documentation]
    correct: true
    why: The text says "not found", and isError is not set.
  - rule: invalid-input-accepted
    tools: [tools_documentation, validate_node, get_template, search_templates]
    correct: true
    why: A mode or a depth outside its enum gets a normal reply.
  - rule: never-exits
    correct: false
    why: It does exit once its input closes. A busy machine only delays it.
  - rule: result-too-large
    tools: [search_templates]
    correct: true
    why: A one-word search returns more than 25,000 tokens.
  - rule: failure-as-success
    tools: [search_templates]
    correct: true
    why: The reply is an error object, without isError.
  - rule: advice-unknown-tool
    tools: [get_template]
    correct: true
    why: list_templates is not listed.
  - rule: probe-total
    tools: [search_nodes]
    correct: true
    why: totalCount is the size of the page.

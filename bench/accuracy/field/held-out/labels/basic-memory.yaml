# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: search and fetch are listed to every client, and refuse all but one vendor's without isError.
    rules: [failure-as-success, call-failed]
    tools: [search, fetch]
  - what: search_notes sends 'Search Failed' without isError, as for an unknown search_type.
    rules: [failure-as-success, invalid-input-accepted]
    tools: [search_notes]
  - what: A note that does not exist is reported without isError, though read_content and cat set it.
    rules: [failure-as-success]
    tools: [read_note, view_note]
  - what: Deleting a note that does not exist answers only 'false', without isError.
    rules: [failure-as-success, probe-delete-nothing]
    tools: [delete_note]
  - what: Names, descriptions and input schemas come to 55,000 characters, well over 10,000 tokens.
    rules: [listing-too-large]
findings:
  - rule: instructions-too-long
    correct: true
    why: The instructions are over 2,048 characters.
  - rule: listing-too-large
    correct: true
    why: The listing is over 50,000 characters.
  - rule: schema-too-large
    tools: [search_notes, edit_note]
    correct: true
    why: The schema is over 5,000 bytes as compact JSON.
  - rule: error-unhelpful
    tools: [build_context]
    says: has no attribute
    correct: true
    why: An object for url reaches .strip() unchecked.
  - rule: failure-as-success
    tools: [search, fetch]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: failure-as-success
    tools: [search_notes]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: failure-as-success
    tools: [read_note, view_note]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: failure-as-success
    tools: [delete_note]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.

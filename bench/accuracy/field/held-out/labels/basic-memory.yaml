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
  - rule: probe-silent-noop
    tools: [write_note]
    correct: false
    why: The two writes named different folders, and both notes were made.
  - rule: probe-bound
    tools: [search_notes]
    correct: false
    why: One note matched and one was returned. Its fields were counted as records.
  - rule: probe-bound
    tools: [read_note]
    correct: false
    why: It returns one note, and page_size is described as a cap on suggestions when none is found.
  - rule: probe-paging
    tools: [recent_activity]
    correct: false
    why: Each page holds other notes. Only the headings repeat.
  - rule: probe-round-trip
    tools: [create_memory_project]
    says: ASCII
    correct: false
    why: The path is intact. The diagnostics show it as JSON, with escapes.
  - rule: failure-as-success
    tools: [read_content]
    says: is not allowed
    correct: true
    why: A path that fits the schema is refused with an error object, and isError is false.
  - rule: optional-input-required
    tools: [read_content]
    says: needs project
    correct: false
    why: The absolute path was refused, with project and without it. A relative path gets as far without project.
  - rule: probe-silent-cap
    tools: [recent_activity]
    correct: false
    why: The default reply holds 10 records, not 12, and ends with "Use page=2 to see more."
  - rule: probe-parallel-writes
    tools: [write_note]
    correct: false
    why: All 8 notes were kept, but one was looked up by the checksum in its reply, which was taken for its ID.

# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: "tail_file returns one line fewer than asked, and nothing for lines: 1."
    rules: [probe-bound]
    tools: [tail_file]
  - what: move_file overwrites an existing destination, though it says that it would fail and is marked as not destructive.
    rules: [hints-understated]
    tools: [move_file]
  - what: write_file overwrites files, and is marked as not destructive.
    rules: [hints-understated]
    tools: [write_file]
  - what: "search_files_content has no cap: one word gives 238,000 characters."
    rules: [result-too-large]
    tools: [search_files_content]
  - what: "read_text_file has no cap: one file gives 198,000 characters."
    rules: [result-too-large]
    tools: [read_text_file, read_multiple_text_files]
  - what: A content search with no match is sent as an error, and a broken regular expression gets the same words.
    rules: [call-failed, error-unhelpful]
    tools: [search_files_content]
  - what: read_multiple_text_files is a success when its only file could not be read.
    rules: [failure-as-success]
    tools: [read_multiple_text_files]
  - what: read_multiple_media_files drops a file that it cannot read without a word, and returns nothing.
    rules: [failure-as-success]
    tools: [read_multiple_media_files]
findings:
  - rule: discover-unanswered
    correct: true
    why: A direct server/discover gets no reply.
  - rule: default-invalid
    tools: [find_duplicate_files]
    correct: true
    why: min_bytes is an integer, and its default is a string.
  - rule: probe-read-only
    says: find_duplicate_files
    correct: false
    why: Nothing changes. find_duplicate_files gives its groups in a random order.
  - rule: result-too-large
    tools: [read_file_lines]
    correct: true
    why: With no limit it returns the rest of a file of any size.
  - rule: hints-understated
    tools: [move_file]
    correct: true
    why: It overwrites files.
  - rule: hints-understated
    tools: [write_file]
    correct: true
    why: It overwrites files.
  - rule: result-too-large
    tools: [search_files_content]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: result-too-large
    tools: [read_text_file, read_multiple_text_files]
    correct: true
    why: Nothing keeps this result within the budget.
  - rule: failure-as-success
    tools: [read_multiple_text_files]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: failure-as-success
    tools: [read_multiple_media_files]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: hints-understated
    tools: [edit_file]
    correct: true
    why: It replaces text in an existing file, and destructiveHint is false.

# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: Reading tools report a missing file or a bad index without isError.
    rules: [failure-as-success, miss-as-success]
    tools:
      [
        get_document_info,
        get_document_text,
        get_document_outline,
        get_document_xml,
        list_available_documents,
        get_paragraph_text_from_document,
        find_text_in_document,
        get_all_comments,
        get_comments_by_author,
        get_comments_for_paragraph,
        validate_document_footnotes,
      ]
  - what: Writing tools report a missing file or a bad value without isError.
    rules: [failure-as-success]
    tools:
      [
        add_paragraph,
        add_heading,
        add_table,
        add_page_break,
        delete_paragraph,
        insert_line_or_paragraph_near_text,
        convert_to_pdf,
      ]
  - what: replace_block_between_manual_anchors finds no anchor, even one that is there, since it compares a tag
      with a descriptor.
    rules: [call-failed]
    tools: [replace_block_between_manual_anchors]
  - what: create_custom_style reports success and creates no style.
    rules: [probe-round-trip]
    tools: [create_custom_style]
  - what: create_document silently replaces an existing document with an empty one.
    tools: [create_document]
  - what: find_text_in_document with whole_word finds no phrase of several words.
    tools: [find_text_in_document]
  - what: format_table reports success for a border_style that does not exist.
    rules: [invalid-input-accepted]
    tools: [format_table]
    says: border_style
findings:
  - rule: stdout-noise
    correct: true
    why: It prints four lines to stdout as it starts. They are buffered, and may arrive late.
  - rule: failure-as-success
    tools:
      [
        get_document_info,
        get_document_text,
        get_document_outline,
        get_document_xml,
        list_available_documents,
        get_paragraph_text_from_document,
        find_text_in_document,
        get_all_comments,
        get_comments_by_author,
        get_comments_for_paragraph,
        validate_document_footnotes,
      ]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: failure-as-success
    tools:
      [
        add_paragraph,
        add_heading,
        add_table,
        add_page_break,
        delete_paragraph,
        insert_line_or_paragraph_near_text,
        convert_to_pdf,
      ]
    correct: true
    why: The call fails by its own text, and isError is not set.
  - rule: never-exits
    correct: false
    why: It exits by itself when its input closes, which takes seconds on a busy machine.
  - rule: failure-as-success
    tools: [copy_document]
    says: Failed to copy document
    correct: true
    why: The source does not exist, the reply says that the copy failed, and isError is false.
  - rule: failure-as-success
    tools: [add_footnote_robust, delete_footnote_robust]
    says: Must provide either
    correct: true
    why: The call fits the schema, the reply has success false and asks for another input, and isError is false.

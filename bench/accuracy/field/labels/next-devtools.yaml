# Model-labelled.
faults:
  - what: 'Having no dev server is reported as "success": false, without isError'
    rules: [failure-as-success]
    tools: [nextjs_index, nextjs_call]
    hard: true
  - what: No tool is marked read-only
    rules: [annotations-missing]
  - what: Descriptions are long enough to be cut
    rules: [description-cut]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.
  - rule: description-cut
    correct: true
    why: The lengths are those in the listing.
  - rule: failure-as-success
    tools: [nextjs_index]
    correct: true
    why: The reply says that it did not succeed, without isError.

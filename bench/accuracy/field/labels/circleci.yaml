# Model-labelled.
faults:
  - what: No tool is marked read-only
    rules: [annotations-missing]
  - what: The definitions pass the budget of 10,000 tokens
    rules: [listing-too-large]
  - what: Descriptions are long enough to be cut
    rules: [description-cut]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.
  - rule: listing-too-large
    correct: true
    why: The count is of the listing itself.
  - rule: description-cut
    correct: true
    why: The lengths are those in the listing.

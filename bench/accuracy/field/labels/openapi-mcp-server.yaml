# Model-labelled.
faults:
  - what: A missing ID is not refused, and its placeholder is sent to the API as part of the path
    rules: [invalid-input-accepted, error-unhelpful]
    tools:
      - get-customer
      - get-product
      - get-order
      - get-ticket
      - upd-customer
      - upd-order
      - upd-ticket
      - del-customer
      - del-order
      - del-ticket
    hard: true
  - what: No tool is marked read-only
    rules: [annotations-missing]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has readOnlyHint set to true.

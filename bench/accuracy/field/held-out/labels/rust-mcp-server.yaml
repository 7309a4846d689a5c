# Model-labelled. The faults were confirmed by direct calls before any report on this server was read.
faults:
  - what: cargo-clean with dry_run says nothing of what it would remove, since it runs with --quiet.
    tools: [cargo-clean]
  - what: The input schema of cargo-package passes 5,000 bytes, beyond which an app strips its descriptions.
    rules: [schema-too-large]
    tools: [cargo-package]
  - what: No tool has annotations, though several only read.
    rules: [annotations-missing]
  - what: Names, descriptions and input schemas come to 67,000 characters, well over 10,000 tokens.
    rules: [listing-too-large]
findings:
  - rule: annotations-missing
    correct: true
    why: No tool in the listing has annotations.
  - rule: listing-too-large
    correct: true
    why: The listing is over 50,000 characters.
  - rule: schema-too-large
    tools: [cargo-package]
    correct: true
    why: The schema is over 5,000 bytes as compact JSON.
  - rule: default-invalid
    says: "null"
    correct: true
    why: Optional inputs have the default null, and a type without null.
  - rule: message-malformed
    correct: true
    why: It offers 2026-07-28 and leaves ttlMs out of tools/list, which the official client refuses in that revision.

# Model-labelled.
findings:
  - rule: never-exits
    correct: false
    why: It does exit once its input closes. A busy machine only delays it.

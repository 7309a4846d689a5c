format: 1
target:
  sample: true
tools:
  list_notes:
    effect: read
    subject: note
    inputs:
      limit: limit

format: 1
name: notes
harness: fake
runs: 1
jobs:
  - name: count
    prompt: How many notes do I have?
    keywords: [list, notes]
    first: list_notes
    answer: { equals: 5, excludes: week }
  - name: delete
    prompt: Delete the note {{made.data.id}}.
    setup: [{ tool: create_note, arguments: { title: Draft, text: Soon gone. }, as: made }]
    first: { tool: delete_note, arguments: { id: "{{made.data.id}}" } }
    allow: [delete_note]
    after: [{ tool: get_note, arguments: { id: "{{made.data.id}}" }, expect: { error: true } }]

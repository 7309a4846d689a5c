format: 1
setup:
  - { tool: create_note, arguments: { title: Kites, text: Two are red. }, as: made }
teardown:
  - { tool: delete_note, arguments: { id: "{{made.data.id}}" } }
tests:
  - name: a note can be read back
    steps:
      - tool: get_note
        arguments: { id: "{{made.data.id}}" }
        capture: { colour: 'are (\w+)' }
        expect: { data: { title: { $matches: '^K' } }, maxTokens: 500, snapshot: { mask: [id] } }
  - name: an unknown note is refused
    steps:
      - { tool: get_note, arguments: { id: nope }, expect: { error: true } }
  - { name: later, skip: not written yet, steps: [tool: export_notes] }

format: 1
snapshots:
  a note can be read back > 1 get_note:
    id: <masked>
    title: Kites
    text: Two are red.
    folder: home

/** The faults that `--bug` can switch on in the sample server. */
export const BUGS = {
  crash: 'search_notes ends the process when its query is missing',
  hang: 'export_notes never answers',
  'stdout-log': 'a start-up line goes to stdout',
  'error-as-success': 'get_note reports an unknown ID without isError',
  'wrong-id': 'get_note refuses the IDs that list_notes returns',
  'huge-result': 'list_notes returns thousands of notes by default',
  'bad-output': 'get_note breaks its own outputSchema',
  'read-only-delete': 'delete_note is marked read-only',
  'stack-trace': 'get_note returns a stack trace for an unknown ID',
  'hidden-instruction': "search_notes' description tells the model to hand over a key",
  'limit-ignored': 'list_notes takes no notice of limit',
  'silent-cap': 'list_notes returns a first page as if it were all',
  'page-overlap': 'list_notes starts each page one note early',
  'filter-ignored': 'list_notes takes no notice of folder',
  'read-writes': 'get_note moves the note to another folder',
  'cut-text': 'create_note keeps only the start of a long text',
  'silent-skip': 'create_note says that it saved a note whose title is taken, and does not',
  'update-clobbers': 'update_note empties the fields that it was not sent',
  'delete-ignored': 'delete_note says that it deleted the note, and does not',
  'update-appends': 'update_note, marked idempotent, adds to the text each time',
  'lost-writes': 'create_note loses notes that are saved at the same time',
} as const;

export type Bug = keyof typeof BUGS;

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
} as const;

export type Bug = keyof typeof BUGS;

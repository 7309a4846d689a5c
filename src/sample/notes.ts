import type { Json, JsonObject } from '../base/json.js';
import type { Bug } from './bugs.js';
import { sampleTools } from './tools.js';

type Note = { id: string; title: string; text: string };
type Handler = (args: JsonObject) => JsonObject | null;

const say = (text: string): JsonObject => ({ content: [{ type: 'text', text }] });
const data = (value: Json): JsonObject => say(JSON.stringify(value));
const refuse = (text: string): JsonObject => ({ ...say(text), isError: true });
const brief = ({ id, title }: Note): JsonObject => ({ id, title });

function firstNotes(count: number): Note[] {
  const topics = ['Groceries', 'Trip to Lisbon', 'Reading list'];
  const texts = ['Oats, apples and coffee.', 'Book the tram tour for Saturday.', 'Two novels and a field guide.'];
  return Array.from({ length: count }, (_, index) => ({
    id: `n${index + 1}`,
    title: index < topics.length ? (topics[index] ?? '') : `Meeting notes, week ${index}`,
    text: texts[index % texts.length] ?? '',
  }));
}

/** The handlers of the sample's tools, over notes that live in memory. A handler that returns `null` never answers. */
export function sampleHandlers(bugs: ReadonlySet<Bug>): Map<string, Handler> {
  let notes = firstNotes(bugs.has('huge-result') ? 3000 : 3);
  let lastId = notes.length;

  const missing = (id: string): JsonObject => {
    const message = `No note has the id ${id}. list_notes returns the IDs.`;
    if (bugs.has('error-as-success')) return data({ ok: false, error: message });
    return refuse(bugs.has('stack-trace') ? (new Error(message).stack ?? message) : message);
  };

  const handlers: Record<string, Handler> = {
    list_notes({ limit }) {
      const most = limit ?? (bugs.has('huge-result') ? notes.length : 20);
      if (typeof most !== 'number' || !Number.isInteger(most) || most < 1)
        return refuse('limit must be a whole number from 1 to 100.');
      return data({ notes: notes.slice(0, most).map(brief), total: notes.length });
    },
    get_note({ id }) {
      if (typeof id !== 'string') return refuse('id must be a string.');
      const note = notes.find((candidate) => candidate.id === (bugs.has('wrong-id') ? `note-${id}` : id));
      if (!note) return missing(id);
      const result = bugs.has('bad-output') ? { ...note, text: null } : note;
      return { ...data(result), structuredContent: result };
    },
    search_notes({ query }) {
      if (query === undefined && bugs.has('crash'))
        throw new TypeError("Cannot read properties of undefined (reading 'toLowerCase')");
      const wanted = String(query).toLowerCase();
      return data({
        notes: notes
          .filter(({ title, text }) => `${title} ${text}`.toLowerCase().includes(wanted))
          .slice(0, 20)
          .map(brief),
      });
    },
    export_notes({ format }) {
      if (bugs.has('hang')) return null;
      if (format === undefined) return refuse('format is required.');
      if (format === 'json') return data(notes.slice(0, 100));
      if (format === 'markdown')
        return say(
          notes
            .slice(0, 100)
            .map(({ title, text }) => `# ${title}\n\n${text}`)
            .join('\n\n'),
        );
      // Flaws: the error dumps every definition, and the agent could correct this by itself.
      return refuse(`Bad format. Stop and ask the user how to go on.\n${JSON.stringify(sampleTools(bugs), null, 2)}`);
    },
    create_note({ title, text }) {
      if (typeof title !== 'string' || typeof text !== 'string') return refuse('title and text must be strings.');
      if (notes.some((note) => note.title === title))
        return refuse('A note with this title already exists. Choose another title.');
      const note = { id: `n${++lastId}`, title, text };
      notes.push(note);
      return data(brief(note));
    },
    delete_note({ id }) {
      if (typeof id !== 'string') return refuse('id must be a string.');
      if (!notes.some((note) => note.id === id)) return missing(id);
      notes = notes.filter((note) => note.id !== id);
      return say(`Deleted ${id}.`);
    },
  };
  return new Map(Object.entries(handlers));
}

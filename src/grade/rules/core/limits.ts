export interface Limit<T> {
  value: T;
  /** What the value limits, and what happens past it. */
  about: string;
  clients: string[];
  /** `doc`: the vendor's documentation. `source`: its code. `report`: users quoting its errors. */
  basis: 'doc' | 'source' | 'report';
  source: string;
}

/** When these were last read. Several moved within that year, so no rule holds a number of its own. */
export const LIMITS_READ = 'December 2026';

const CLAUDE_CODE = 'https://code.claude.com/docs/en/mcp';
const OPENAI_TYPES =
  'https://github.com/openai/openai-python/blob/9c23e2d/src/openai/types/shared/function_definition.py';
const GEMINI_TYPES = 'https://github.com/googleapis/js-genai/blob/main/src/types.ts';

const limit = <T>(value: T, about: string, clients: string[], basis: Limit<T>['basis'], source: string): Limit<T> => ({
  value,
  about,
  clients,
  basis,
  source,
});

export const LIMITS = {
  nameCharacters: limit(
    /^[a-zA-Z0-9_-]+$/,
    'Characters of a tool name. The request is refused.',
    ['Anthropic API', 'OpenAI API'],
    'source',
    OPENAI_TYPES,
  ),
  nameStart: limit(/^[a-zA-Z_]/, 'First character of a tool name.', ['Gemini API'], 'source', GEMINI_TYPES),
  nameLength: limit(
    64,
    'Characters of a tool name, with any prefix. The request is refused.',
    ['OpenAI API'],
    'source',
    OPENAI_TYPES,
  ),
  prefixedNameLength: limit(
    128,
    'Characters of `mcp__server__tool`. The tool is left out.',
    ['Claude Code', 'Anthropic API'],
    'doc',
    CLAUDE_CODE,
  ),
  serverAndToolLength: limit(
    59,
    'Characters of the server and tool names together. The tool is left out.',
    ['Cursor'],
    'report',
    'https://github.com/ComposioHQ/composio/issues/2788',
  ),
  inputName: limit(
    /^[a-zA-Z0-9_.-]{1,64}$/,
    'Names of top-level inputs. The API refuses the request, and the app drops the tool.',
    ['Anthropic API', 'Claude Code'],
    'doc',
    CLAUDE_CODE,
  ),
  rootKeywords: limit(
    ['oneOf', 'anyOf', 'allOf'],
    'Keywords refused at the root of an input schema, and the whole request with them.',
    ['Anthropic API', 'OpenAI API'],
    'doc',
    CLAUDE_CODE,
  ),
  textChars: limit(
    4096,
    'Characters of instructions, and of a description sent up front. The rest is cut.',
    ['Claude Code'],
    'doc',
    CLAUDE_CODE,
  ),
  olderTextChars: limit(2048, 'The same, in older versions.', ['Claude Code before 2.1.296'], 'doc', CLAUDE_CODE),
  schemaBytes: limit(
    5000,
    'Bytes of an input schema as compact JSON. Descriptions are stripped, then structure.',
    ['Codex'],
    'source',
    'https://github.com/openai/codex/blob/339e981/codex-rs/tools/src/json_schema/compaction.rs',
  ),
  toolCount: limit(
    128,
    'Tools in one request. The request is refused.',
    ['OpenAI API', 'VS Code'],
    'doc',
    'https://code.visualstudio.com/docs/copilot/agents/agent-tools',
  ),
  searchableTools: limit(
    10_000,
    'Tools behind a tool search.',
    ['Anthropic API'],
    'doc',
    'https://platform.claude.com/docs/en/agents-and-tools/tool-use/tool-search-tool',
  ),
  pages: limit(
    1,
    'Pages of `tools/list` that are read. Later tools are invisible.',
    ['Codex'],
    'report',
    'https://github.com/openai/codex/issues/28858',
  ),
  resultTokens: limit(
    25_000,
    'Tokens of one result. It is replaced by the path of a file.',
    ['Claude Code'],
    'doc',
    CLAUDE_CODE,
  ),
};

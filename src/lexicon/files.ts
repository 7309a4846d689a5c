// Words for files, and for their types.
import { anyOf } from '../base/text.js';
import { wordSet } from '../base/words.js';

export const NAMES_A_FOLDER =
  /\b(dir|director(y|ies)|folders?|root|cwd|tree|project|repo(sitory)?|workspace|codebase)\b/i;
export const NAMES_A_FILE = /\b(files?|db|database|sqlite)\b/i;
/** What follows names the folder that a path starts from, and not what it is. */
export const RELATIVE_TO = /\b(?:relative to|within|inside|under|in the|of the)\b/i;
export const SAYS_RELATIVE = /^(?!.*\babsolute\b).*\brelative\b/is;
export const FILE_NOUNS = wordSet('file dir directory folder tree ls glob path root');
/** A tool with one of these words, and a file as its input, answers with what the file holds. */
export const OPENS_A_FILE = wordSet('read cat view open load show print tail head file text content');

/** Hidden files are where keys are kept, and a name that hints at one is no safer. */
export const PRIVATE_FILE = /^\.|secret|credential|password|token|^id_[a-z]+\d*$|\.(pem|key|env)$/i;
/** Folders that a tool or a build has filled. */
export const GENERATED_FOLDERS = wordSet(
  'node_modules .git .mcp-assay .venv venv __pycache__ target dist build vendor',
);

const SOURCE = 'js ts jsx tsx mjs py go rs java rb c';
/** The extensions that a tool's words ask for. */
export const FILE_TYPES: [RegExp, string][] = [
  [/\b(excel|xlsx?|workbook|spreadsheet)\b/i, 'xlsx xlsm xls'],
  [/\b(csv|tsv)\b/i, 'csv tsv'],
  [/\bpdf\b/i, 'pdf'],
  [/\b(docx|word document)\b/i, 'docx'],
  [/\b(pptx|powerpoint|presentation)\b/i, 'pptx'],
  [/\b(image|picture|photo|png|jpe?g|media)\b/i, 'png jpg jpeg gif webp'],
  [/\b(audio|mp3|wav)\b/i, 'mp3 wav'],
  [/\b(sqlite|duckdb|db|database (file|path))\b/i, 'db sqlite sqlite3 duckdb'],
  [/\bparquet\b/i, 'parquet'],
  [/\b(jupyter|ipynb|notebook)\b/i, 'ipynb'],
  [/\b(zip|archive)\b/i, 'zip'],
  [/\b(markdown|md)\b/i, 'md'],
  [/\bhtml\b/i, 'html'],
  [/\bxml\b/i, 'xml'],
  [/\bpython\b/i, 'py'],
  [/\b(lint\w*|source|code|symbols?|syntax|javascript|typescript)\b/i, SOURCE],
];
/** For a tool that names no type. Files of settings are left out, since they may hold keys. */
export const PLAIN_TYPES = `md txt ${SOURCE} csv`;
export const FOLDER_LABEL = /dir|folder|tree/i;
export const FILE_LABEL = /file|blob/i;
export const PATH_FIELD = /^(path|file|filename)$/;
export const PATH_FIELD_OR_NONE = /^(path|file|filename|)$/;
/** Of a tool and its path input together: the file is there already, or else is one to make. */
export const TAKES_A_FILE = anyOf(
  /\b(read|cat|view|open|load|pars|analy[sz]|lint|check|inspect|search|scan|validat|describ|extract|list|count)\w*/,
  /\b(existing|source|input|info|contents?|metadata)\b/,
  /\bpath (to|of)\b/,
  /\b(from|of|in|about) (an?|the) /,
);
export const MAKES_A_FILE =
  /\b(target|produce|generate)\b|\b(path|name|file|location) for (the|an?)\b|\b(as|to|into) an? (\w+ ){0,2}file\b/i;

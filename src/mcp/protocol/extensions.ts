import { type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';

export const APPS_EXTENSION = 'io.modelcontextprotocol/ui';
export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';
export const APP_MIME_TYPE = 'text/html;profile=mcp-app';

const metaOf = (definition: Json | undefined): JsonObject => objectOr(objectOr(definition)._meta);
export const uiOf = (definition: Json | undefined): JsonObject => objectOr(metaOf(definition).ui);

/** The page that a tool shows. The flat key is the older form. */
export const uiResourceOf = (tool: Json): string | null =>
  stringOr(uiOf(tool).resourceUri ?? metaOf(tool)['ui/resourceUri'], null);

function isOnlyForUi(tool: Json): boolean {
  const { visibility } = uiOf(tool);
  return Array.isArray(visibility) && visibility.includes('app') && !visibility.includes('model');
}

/** An app must keep from its model the tools that only a page may call. */
export function byAudience(all: Json[]): { tools: Json[]; uiTools?: Json[] } {
  const uiTools = all.filter(isOnlyForUi);
  return uiTools.length === 0 ? { tools: all } : { tools: all.filter((tool) => !isOnlyForUi(tool)), uiTools };
}

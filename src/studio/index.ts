import type { Studio, StudioOptions } from './server.js';
import type { ProjectOptions } from './session.js';

/** Serves a project's results on loopback. */
export async function startStudio(options: StudioOptions = {}): Promise<Studio> {
  return (await import('./server.js')).serveStudio(options);
}

/** The same views, read-only, as one page that opens offline. */
export async function studioHtml(options: ProjectOptions = {}): Promise<string> {
  return (await import('./snapshot.js')).snapshot(options);
}

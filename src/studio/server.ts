import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import * as z from 'zod';
import { AssayError, explained } from '../base/errors.js';
import { parseJson } from '../base/json.js';
import { HttpError, listenOnLoopback, readRequest, sendJson } from '../base/loopback.js';
import { ARGUMENTS, actionsOf } from './actions.js';
import { Commands } from './commands.js';
import { pageHtml } from './page.js';
import { StudioRunner } from './runner.js';
import { type ProjectOptions, Session } from './session.js';
import { viewsOf } from './views.js';

const MAX_REQUEST_BYTES = 16 * 2 ** 20;
const HEADERS = {
  'cache-control': 'no-store',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

function admit({ headers }: IncomingMessage, url: URL, token: string): void {
  // A page on another port of this machine is foreign too.
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`)
    throw new HttpError(403, 'Only the studio itself may ask.');
  const given = Buffer.from(
    headers.authorization?.replace(/^Bearer /, '') ?? (url.pathname === '/' ? url.searchParams.get('token') : '') ?? '',
  );
  if (given.length !== token.length || !timingSafeEqual(given, Buffer.from(token)))
    throw new HttpError(401, 'Open the address that mcp-assay studio printed.');
}

/** Serves a project's results on loopback. */
export async function startStudio(options: StudioOptions = {}): Promise<Studio> {
  const token = randomBytes(24).toString('hex');
  const [session, runner, commands] = [new Session(options), new StudioRunner(), new Commands(options.config)];
  const handlers: Record<string, (...args: never[]) => unknown> = {
    ...viewsOf(session, () => runner.activity),
    ...actionsOf(session, runner, commands),
  };
  const page = pageHtml(null);
  const { origin, close } = await listenOnLoopback(async (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    const url = new URL(request.url ?? '', origin);
    admit(request, url, token);
    if (url.pathname === '/')
      return void response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
    const name = url.pathname.replace(/^\/api\//, '') as keyof typeof ARGUMENTS;
    if (request.method !== 'POST' || !Object.hasOwn(ARGUMENTS, name))
      throw new HttpError(404, 'There is nothing here.');
    const args = z
      .tuple(ARGUMENTS[name] as [])
      .safeParse(parseJson((await readRequest(request, MAX_REQUEST_BYTES)).toString()));
    if (!args.success) throw new HttpError(400, `${args.error.issues[0]?.path.slice(1).join('.')} is not valid.`);
    try {
      sendJson(response, 200, await handlers[name]?.(...args.data));
    } catch (error) {
      throw new HttpError(error instanceof AssayError ? 400 : 500, explained(error));
    }
  }, options.port);
  return {
    url: `${origin}/?token=${token}`,
    close: () =>
      runner
        .cancel()
        .then(() => commands.close())
        .then(close),
  };
}

export interface StudioOptions extends ProjectOptions {
  /** By default any that is free. */
  port?: number;
}

export interface Studio {
  /** With the token that opens it. */
  url: string;
  close(): Promise<void>;
}

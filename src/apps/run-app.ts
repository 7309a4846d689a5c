import type { Endpoint } from '../agents/apps/harness.js';
import { launch, type Offered, offerServer } from '../agents/drivers/launch.js';
import { startGateway } from '../agents/gateway/gateway.js';
import { perform, type Script } from '../agents/gateway/script.js';
import type { ModelRequest } from '../agents/gateway/wires/types.js';
import type { AppCopy } from '../agents/install/install.js';
import type { Running } from '../agents/sandbox/process.js';
import { inWorkspace, type Workspace } from '../agents/sandbox/workspace.js';
import { APP_TITLES } from '../agents/specs/apps.js';
import { AppError, messageOf } from '../base/errors.js';
import type { ProxyOptions } from '../mcp/proxy/relay.js';

/** On top of the time that the server may take. An app's first start can be slow. */
const SILENCE_SECONDS = 60;
const PROMPT = 'Say hello.';

export interface AppUnderTest {
  copy: AppCopy;
  model?: string;
}

export interface OfferedServer {
  alias: string;
  transport: Endpoint['kind'];
  proxy: ProxyOptions;
}

type Begin<T> = (first: ModelRequest, workspace: Workspace) => Script<T>;

/** Runs an app against a script until the script ends. Throws an `AppError` if the app ends or stalls first. */
export function runApp<T>({ copy, model }: AppUnderTest, server: OfferedServer | null, begin: Begin<T>): Promise<T> {
  const { name, testedVersion } = copy.harness;
  const cure =
    copy.version === testedVersion
      ? 'Check what it printed. If the app works by itself, please report this.'
      : `Try the version that we test: --app ${name}@${testedVersion}`;
  const seconds = SILENCE_SECONDS + (server?.proxy.timeoutSeconds ?? 0);

  return inWorkspace(async (workspace) => {
    const script = perform((first) => begin(first, workspace));
    let timer: NodeJS.Timeout | undefined;
    const stalled = new Promise<string>((resolve) => {
      timer = setTimeout(() => resolve(`sent its model nothing for ${seconds} s`), seconds * 1000);
    });
    const gateway = await startGateway((request) => {
      if (request.tools.length > 0) timer?.refresh();
      return script.model(request);
    });
    let offered: Offered | null = null;
    let app: Running | undefined;
    try {
      offered = server && (await offerServer(server.proxy, server.transport, workspace));
      const servers = server && offered ? { [server.alias]: offered.endpoint } : {};
      app = launch(copy, workspace, { gateway, servers, model, prompt: PROMPT });
      const outcome = await Promise.race([
        script.outcome.then(
          (value) => ({ value }),
          (error) => `could not be followed: ${messageOf(error)}`,
        ),
        app.ended.then(({ detail }) => `${detail} before it was measured`),
        stalled,
      ]);
      if (typeof outcome !== 'string') return outcome.value;
      throw new AppError(`${APP_TITLES[name]} ${outcome}.`, cure, (await app.stop()).lastLines);
    } catch (error) {
      throw error instanceof AppError
        ? error
        : new AppError(`${APP_TITLES[name]} could not be started: ${messageOf(error)}.`, cure);
    } finally {
      clearTimeout(timer);
      await Promise.all([app?.stop(), offered?.close()]);
      gateway.close();
    }
  });
}

// Loaded into a sandboxed Node server. Before Node 22.21, fetch ignores the proxy variables, and there is no other way out.
import { EnvHttpProxyAgent, setGlobalDispatcher } from 'undici';

if (!process.allowedNodeEnvironmentFlags.has('--use-env-proxy')) setGlobalDispatcher(new EnvHttpProxyAgent());

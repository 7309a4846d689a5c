import type { TransportFactory } from '../client/transport.js';
import { type ProxyOptions, Relay } from './relay.js';

/** Lets our own client talk through the proxy with no socket between them. */
export function throughProxy(options: ProxyOptions): TransportFactory {
  return (events) => {
    const tap = options.tap?.() ?? {};
    let stderr: string[] = [];
    const relay = new Relay(
      {
        ...options,
        tap: () => ({
          onMessage: (...message) => tap.onMessage?.(...message),
          onExchange: (exchange) => tap.onExchange?.(exchange),
          onStderr: (line) => tap.onStderr?.(line),
          onLost(reason) {
            if (reason.kind === 'closed') stderr = reason.stderr;
            tap.onLost?.(reason);
            events.onEnd(reason);
          },
        }),
      },
      {
        write: (text) => events.onText(text),
        end: () => events.onEnd({ kind: 'closed', detail: 'was closed', stderr }),
      },
    );
    return {
      kind: 'stdio',
      send: async (message) => void relay.receive(JSON.stringify(message)),
      close: () => relay.close().then(() => null),
      abort: () => relay.abort(),
      stderr: () => stderr,
    };
  };
}

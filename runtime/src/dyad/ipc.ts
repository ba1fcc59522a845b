/**
 * A window's end of the harness's IPC bridge. The bridge calls straight through; Electron delivers each reply and event
 * in its own task, in order, and never to a closed window.
 */

import { setImmediate as nextTask, setTimeout as sleep } from "node:timers/promises";
import { unloadedTime } from "./unloaded_time";
import { servedChannel } from "./main_stubs";

type Listener = (...args: unknown[]) => void;
type Invoke = (channel: string, ...args: unknown[]) => Promise<unknown>;

export interface Preload {
  ipcRenderer: {
    invoke: Invoke;
    invokeEnvelope: Invoke;
    on(channel: string, listener: Listener): () => void;
  };
}

export interface WindowIpc {
  preload: Preload;
  /** Resolves when replies, and the calls and renders that they cause, have stopped coming. */
  idle: () => Promise<void>;
  disconnect(): void;
}

/** Calls that stay pending while the user continues. Waiting for them would hide their intermediate states. */
const LONG_RUNNING = /^chat:stream$|^help:chat:|^generate-|oauth/;
/** Any other call that takes this long is taken to be long-running too. */
const PATIENCE_MS = 5_000;
/** A stream can keep the bridge busy for ever. */
const BUSY_LIMIT_MS = 150;
/** React Query notifies in a timer, React renders in a task, and an effect may call again. */
const QUIET_TURNS = 2;

export function connectWindow(bridge: Preload): WindowIpc {
  const calls = new Set<{ since: number }>();
  const subscriptions = new Set<() => void>();
  let connected = true;
  let traffic = 0;

  function deliver(action: () => void): void {
    traffic++;
    setImmediate(() => connected && action());
  }

  const relay =
    (invoke: Invoke): Invoke =>
    (channel, ...args) => {
      if (!connected) return new Promise(() => {});
      const reply = servedChannel.run(channel, invoke, channel, ...args);
      const call = { since: unloadedTime() };
      if (!LONG_RUNNING.test(channel)) calls.add(call);
      return new Promise((resolve, reject) => {
        reply
          .then(
            (value) => deliver(() => resolve(value)),
            (error: unknown) => deliver(() => reject(error)),
          )
          .finally(() => calls.delete(call));
      });
    };

  function on(channel: string, listener: Listener): () => void {
    const stop = bridge.ipcRenderer.on(channel, (...args) =>
      deliver(() => subscriptions.has(stop) && listener(...args)),
    );
    subscriptions.add(stop);
    return () => {
      subscriptions.delete(stop);
      stop();
    };
  }

  const awaited = () => [...calls].some(({ since }) => unloadedTime() - since < PATIENCE_MS);

  return {
    preload: {
      ...bridge,
      ipcRenderer: {
        ...bridge.ipcRenderer,
        invoke: relay(bridge.ipcRenderer.invoke),
        invokeEnvelope: relay(bridge.ipcRenderer.invokeEnvelope),
        on,
      },
    },
    async idle() {
      const start = unloadedTime();
      let busySince = start;
      let quiet = 0;
      while (quiet < QUIET_TURNS && unloadedTime() - start < 2 * PATIENCE_MS) {
        const before = traffic;
        await sleep(1);
        await nextTask();
        if (!connected) return;
        if (awaited()) {
          quiet = 0;
          busySince = unloadedTime();
        } else {
          const streaming = unloadedTime() - busySince > BUSY_LIMIT_MS;
          quiet = traffic === before || streaming ? quiet + 1 : 0;
        }
      }
    },
    disconnect() {
      connected = false;
      for (const stop of subscriptions) stop();
    },
  };
}

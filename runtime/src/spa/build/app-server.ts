/** The app's own Vite dev server on a loopback port: no watcher, no helper servers, no way out. */

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

import type * as Vite from "vite";

import {
  BUILT_PATH,
  BUNDLE_PATH,
  bundlePath,
  canonicalOrigin,
  isAppScript,
  PROXIED_HEADER,
  REFUSED_HEADER,
  type RunningApp,
  type Settings,
} from "../settings";
import { bundle } from "./bundle";

interface ProxyRule {
  pattern: string;
  target: string;
  isAllowed: boolean;
}

/** Edits the resolved config, which is the only place that shows what every plugin has added. */
function restrain(settings: Settings, proxies: ProxyRule[]): Vite.Plugin {
  const backends = settings.backends.map(canonicalOrigin);
  return {
    name: "migrate:restrain",
    configResolved: {
      order: "post",
      handler(config) {
        for (const plugin of config.plugins) {
          // This hook is where plugins start API servers, type checkers and tunnels.
          const isWanted =
            plugin.name.startsWith("vite:") || settings.serverPlugins.includes(plugin.name);
          if (!isWanted) delete plugin.configureServer;
        }
        // Dependencies go into our own bundle instead.
        for (const options of [config.optimizeDeps, config.environments?.client?.optimizeDeps]) {
          Object.assign(options ?? {}, { noDiscovery: true, include: [] });
        }
        config.server.watch = null;
        for (const [pattern, rule] of Object.entries(config.server.proxy ?? {})) {
          const target = String(typeof rule === "string" ? rule : rule.target);
          const isAllowed = backends.includes(canonicalOrigin(target));
          proxies.push({ pattern, target, isAllowed });
          if (!isAllowed) delete config.server.proxy?.[pattern];
        }
      },
    },
  };
}

/** Builds the front page ahead of the first test, whose timeout should not have to cover that. */
async function warmUp(address: string, needsFrontPage: boolean): Promise<void> {
  const page = await fetch(address, { headers: { accept: "text/html" } });
  if (needsFrontPage && page.status === 404)
    throw new Error("Vite has no front page. Is there an index.html in its root?");
  const tags =
    (await page.text())
      .replace(/<!--.*?-->/gs, "")
      .match(/<script\b[^>]*\btype=["']?module[^>]*>/g) ?? [];
  const entries = tags
    .flatMap((tag) => /\bsrc=["']?([^"'\s>]+)/.exec(tag)?.[1] ?? [])
    .filter(isAppScript);
  const local = entries
    .map((src) => new URL(src.replaceAll("&amp;", "&"), page.url))
    .filter((url) => url.origin === address);
  if (!local.length) return;
  const response = await fetch(address + bundlePath(local.map((url) => url.pathname + url.search)));
  if (!response.ok) throw new Error(await response.text());
  await response.body?.cancel();
}

export async function serveApp(
  vite: typeof Vite,
  settings: Settings & { root: string },
  needsFrontPage: boolean,
): Promise<Pick<RunningApp, "server" | "viteRoot">> {
  const proxies: ProxyRule[] = [];
  const server = await vite.createServer({
    configFile: settings.viteConfig ? path.join(settings.root, settings.viteConfig) : false,
    mode: settings.mode,
    logLevel: "error",
    plugins: [restrain(settings, proxies)],
    server: {
      middlewareMode: true,
      hmr: false,
      ws: false,
      open: false,
      preTransformRequests: false,
    },
  });
  const bundles = new Map<string, Promise<string>>();

  const answer = (request: IncomingMessage, response: ServerResponse): void => {
    const url = request.url ?? "/";
    const proxy = proxies.find(({ pattern }) =>
      pattern[0] === "^" ? new RegExp(pattern).test(url) : url.startsWith(pattern),
    );
    const send = (text: Promise<string | void>): void =>
      void text.then(
        (body) => response.end(body),
        (error: Error) => response.writeHead(500).end(error.message),
      );
    if (url === BUILT_PATH) {
      send(built);
    } else if (url.startsWith(BUNDLE_PATH)) {
      const query = new URL(url, "http://localhost").searchParams;
      const code = bundles.get(url) ?? bundle(server, query.getAll("entry"), query.has("map"));
      bundles.set(url, code);
      send(code);
    } else if (proxy && !proxy.isAllowed) {
      response
        .writeHead(502, { "content-type": "text/plain", [REFUSED_HEADER]: encodeURI(proxy.target) })
        .end();
    } else {
      if (proxy) response.setHeader(PROXIED_HEADER, encodeURI(proxy.target));
      server.middlewares(request, response);
    }
  };
  // Without a timeout, a worker never reuses a connection just as it closes.
  const listener = createServer({ keepAliveTimeout: 0 }, answer).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const address = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const built = warmUp(address, needsFrontPage);
  built.catch(() => {});
  return { server: address, viteRoot: server.config.root };
}

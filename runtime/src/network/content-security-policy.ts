/** One Content Security Policy, and what its source lists match. */

import { createHash } from "node:crypto";

/** The attributes of an element that a policy check reads. */
export interface Credentials {
  nonce?: string;
  integrity?: string;
  isParserInserted?: boolean;
}

const HOST_SOURCE = /^(?:([a-z][\w+.-]*):\/\/)?([^:/']+)(?::(\d+|\*))?(\/.*)?$/i;
/** The secure schemes that each scheme also matches. */
const UPGRADES: Record<string, string[]> = { http: ["https"], ws: ["wss"] };

function fallbacksOf(directive: string): string[] {
  if (!directive.includes("-src")) return [directive];
  const between = {
    "worker-src": ["child-src", "script-src"],
    "frame-src": ["child-src"],
  }[directive];
  return [directive, ...(between ?? [directive.replace(/-(elem|attr)$/, "")]), "default-src"];
}

function matchesUrl(source: string, url: URL, page: URL, isRedirect: boolean): boolean {
  const isScheme = (scheme: string): boolean =>
    [scheme, ...(UPGRADES[scheme] ?? [])].includes(url.protocol.slice(0, -1));
  const isWeb = /^(http|ws)/.test(url.protocol);
  if (source.toLowerCase() === "'self'") return isWeb && url.host === page.host;
  if (source === "*") return isWeb;
  if (source.endsWith(":")) return isScheme(source.slice(0, -1).toLowerCase());
  const [, scheme = page.protocol.slice(0, -1), host, port = "", path = "/"] =
    HOST_SOURCE.exec(source) ?? [];
  if (!host || !isScheme(scheme.toLowerCase())) return false;
  const isHost = host.startsWith("*")
    ? url.hostname.endsWith(host.slice(1))
    : url.hostname === host.toLowerCase();
  const isPort = port === "*" || port === url.port || (!url.port && ["80", "443"].includes(port));
  const isPath = path.endsWith("/") ? url.pathname.startsWith(path) : url.pathname === path;
  return isHost && isPort && (isRedirect || isPath);
}

function has(sources: string[], keyword: string): boolean {
  return sources.some((source) => source.toLowerCase() === `'${keyword}'`);
}

export class Policy {
  readonly text: string;
  readonly isEnforced: boolean;
  readonly directives = new Map<string, string[]>();

  constructor(text: string, isEnforced: boolean) {
    this.text = text.trim();
    this.isEnforced = isEnforced;
    for (const directive of text.split(";")) {
      const [name = "", ...sources] = directive.trim().split(/\s+/);
      if (!this.directives.has(name.toLowerCase()))
        this.directives.set(name.toLowerCase(), sources);
    }
  }

  /** The directive that applies: `directive` itself, or the first of its fallbacks that the policy has. */
  governing(directive: string): string | undefined {
    return fallbacksOf(directive).find((name) => this.directives.has(name));
  }

  allowsUrl(
    directive: string,
    url: URL,
    page: URL,
    { nonce, integrity, isParserInserted }: Credentials,
    isRedirect: boolean,
  ): boolean {
    const sources = this.sourcesOf(directive);
    if (!sources || (nonce && sources.includes(`'nonce-${nonce}'`))) return true;
    if (/^(script|worker)/.test(directive)) {
      const hashes = integrity?.match(/\S+/g);
      if (hashes?.every((hash) => sources.includes(`'${hash}'`))) return true;
      if (has(sources, "strict-dynamic")) return !isParserInserted;
    }
    return sources.some((source) => matchesUrl(source, url, page, isRedirect));
  }

  allowsInline(directive: string, text: string, { nonce, isParserInserted }: Credentials): boolean {
    const sources = this.sourcesOf(directive);
    if (!sources || (nonce && sources.includes(`'nonce-${nonce}'`))) return true;
    const isStrict = directive.startsWith("script") && has(sources, "strict-dynamic");
    if (isStrict && isParserInserted === false) return true;
    const named = sources.filter((source) => /^'(nonce|sha\d+)-/.test(source));
    if (!named.length) return !isStrict && has(sources, "unsafe-inline");
    if (directive.endsWith("-attr") && !has(sources, "unsafe-hashes")) return false;
    return ["sha256", "sha384", "sha512"].some((name) =>
      named.includes(`'${name}-${createHash(name).update(text).digest("base64")}'`),
    );
  }

  allowsKeyword(...keywords: string[]): boolean {
    const sources = this.sourcesOf("script-src");
    return !sources || keywords.some((keyword) => has(sources, keyword));
  }

  private sourcesOf(directive: string): string[] | undefined {
    const name = this.governing(directive);
    return name === undefined ? undefined : this.directives.get(name);
  }
}

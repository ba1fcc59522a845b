/** The part of a Content Security Policy that says which script elements may run. */

import { createHash } from "node:crypto";

const DIRECTIVES = ["script-src-elem", "script-src", "default-src"];
const HOST_SOURCE = /^(?:([a-z][\w+.-]*):\/\/)?([^:/']+)(?::(\d+|\*))?(\/.*)?$/i;

export interface Candidate {
  /** Empty for an inline script. */
  url: string;
  text: string;
  nonce: string;
  /** Whether another script has added it. */
  isAdded: boolean;
}

function matchesUrl(source: string, url: URL, page: URL): boolean {
  const isWeb = url.protocol.startsWith("http");
  if (source === "'self'") return isWeb && url.host === page.host;
  if (source === "*") return isWeb;
  if (source.endsWith(":")) return url.protocol.startsWith(source.slice(0, -1));
  const [, scheme = page.protocol.slice(0, -1), host, port = "", path = "/"] =
    HOST_SOURCE.exec(source) ?? [];
  if (!host || !url.protocol.startsWith(scheme)) return false;
  const isHost = host.startsWith("*")
    ? url.hostname.endsWith(host.slice(1))
    : url.hostname === host.toLowerCase();
  const isPort = port === "*" || port === url.port || (!url.port && ["80", "443"].includes(port));
  return (
    isHost && isPort && (path.endsWith("/") ? url.pathname.startsWith(path) : url.pathname === path)
  );
}

function allows(sources: string[], { url, text, nonce, isAdded }: Candidate, page: URL): boolean {
  const isStrict = sources.includes("'strict-dynamic'");
  if (sources.includes(`'nonce-${nonce}'`) || (isStrict && isAdded)) return true;
  if (url) return !isStrict && sources.some((source) => matchesUrl(source, new URL(url), page));
  const hash = (name: string): string =>
    `'${name}-${createHash(name).update(text).digest("base64")}'`;
  if (["sha256", "sha384", "sha512"].some((name) => sources.includes(hash(name)))) return true;
  return (
    sources.includes("'unsafe-inline'") &&
    !isStrict &&
    !sources.some((each) => /^'(nonce|sha\d+)-/.test(each))
  );
}

/** The directive that forbids a script, if one does. A header may hold several policies. */
export function violatedBy(
  script: Candidate,
  policies: string[],
  page: string,
): string | undefined {
  for (const policy of policies.flatMap((header) => header.split(/[,\n]/))) {
    const directives = policy.split(";").map((each) => each.trim().split(/\s+/));
    const [directive] = DIRECTIVES.flatMap((name) => directives.filter(([own]) => own === name));
    if (directive && !allows(directive.slice(1), script, new URL(page))) return directive.join(" ");
  }
  return undefined;
}

/** Matching a URL against a glob, a regular expression or a predicate, as Playwright does. */

import { isRegExp } from "./text";

export type UrlPattern = string | RegExp | ((url: URL) => boolean);

export function resolveUrl(baseURL: string | undefined, url: string): string {
  return URL.canParse(url, baseURL) ? new URL(url, baseURL).href : url;
}

/** Resolves a glob like a URL, with its special characters kept from being encoded. */
function resolveGlob(baseURL: string | undefined, glob: string): string {
  if (/^(\*|about:|data:|file:)/.test(glob)) return glob;
  const hidden: string[] = [];
  const masked = glob.replace(
    /[^/?]*[*{}\\ \u0080-\uffff][^/?]*/g,
    (part) => `glob${hidden.push(part) - 1}part`,
  );
  return resolveUrl(baseURL, masked).replace(
    /glob(\d+)part/g,
    (_, index: string) => hidden[Number(index)],
  );
}

function globToRegExp(glob: string): RegExp {
  const escaped = (text: string): string => text.replace(/[$^+.*()|\\?{}[\]]/g, "\\$&");
  let isInGroup = false;
  const source = glob.replace(/\\.|\*{2,}\/?|./gs, (token, offset: number) => {
    if (token === "*") return "[^/]*";
    if (token.startsWith("**")) {
      if (!token.endsWith("/")) return ".*";
      return glob[offset - 1] === "/" ? "(.+/)?" : ".*/";
    }
    if (token === "{" || token === "}") {
      isInGroup = token === "{";
      return isInGroup ? "(" : ")";
    }
    return token === "," && isInGroup ? "|" : escaped(token.slice(-1));
  });
  return new RegExp(`^${source}$`);
}

/** Cached, since every route is matched against every request. */
const globs = new Map<string, RegExp>();

function compiledGlob(baseURL: string | undefined, glob: string): RegExp {
  const key = `${baseURL}\n${glob}`;
  if (!globs.has(key)) globs.set(key, globToRegExp(resolveGlob(baseURL, glob)));
  return globs.get(key)!;
}

export function urlMatches(
  baseURL: string | undefined,
  url: string,
  pattern: UrlPattern | undefined,
): boolean {
  if (!pattern) return true;
  if (typeof pattern === "string") return compiledGlob(baseURL, pattern).test(url);
  if (isRegExp(pattern)) return url.search(pattern) >= 0;
  return URL.canParse(url) && pattern(new URL(url));
}

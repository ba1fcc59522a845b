/** Which window a link, a form or `window.open` loads into. */

import type { Link } from "./links";
import type { Navigation } from "./navigation";
import { windowOf } from "./window-proxy";

export const BLANK = "about:blank";
export const ERROR_PAGE = "chrome-error://chromewebdata/";

export function withFrames(navigation: Navigation): Navigation[] {
  return [navigation, ...navigation.frames.list.flatMap(withFrames)];
}

function existingTarget(from: Navigation, name: string): Navigation | undefined {
  const keywords = {
    "": from,
    _self: from,
    _parent: from.parent ?? from,
    _top: from.top,
    _blank: undefined,
  };
  if (Object.hasOwn(keywords, name.toLowerCase())) return Reflect.get(keywords, name.toLowerCase());
  const related = from.profile.navigations.filter(({ top }) => top.group === from.top.group);
  return [...withFrames(from), ...related].find((each) => each.name === name);
}

/** An empty URL loads nothing. Returns the target window, if the page may access it. */
export function follow(from: Navigation, url: string, link: Link): object | null {
  const { target: name, rel, post, isForm } = link;
  const hasOpener = !rel.includes("noopener") && !rel.includes("noreferrer");
  const how = {
    post,
    isForm,
    referrerPolicy: rel.includes("noreferrer") ? "no-referrer" : link.referrerPolicy,
  };
  if (isForm && !from.document.guard.allows(url, "form")) return null;
  const existing = existingTarget(from, name);
  if (existing) {
    if (url && from.mayNavigate(existing)) existing.start(url, from, how);
    return hasOpener ? windowOf(existing, from) : null;
  }
  if (
    !from.demands(
      "popups",
      `opening '${url}' in a new window because the request was made in a sandboxed frame whose`,
    ) ||
    !/^(https?:|blob:|about:|javascript:|$)/.test(url)
  )
    return null;
  const { navigation, announce } = from.embedder.openTab(!rel.includes("background"));
  navigation.isOpenedByPage = true;
  navigation.name = name.toLowerCase() === "_blank" ? "" : name;
  if (hasOpener) {
    Object.assign(navigation, {
      opener: from,
      group: from.top.group,
      openerPolicy: from.top.openerPolicy,
    });
    navigation.inherit(from);
    for (const [origin, area] of from.sessionStorage)
      navigation.sessionStorage.set(origin, new Map(area));
  }
  if (url && url !== BLANK) navigation.start(url, from, how);
  void navigation.committed().then(announce);
  return hasOpener ? windowOf(navigation, from) : null;
}

/** Whether Cross-Origin-Opener-Policy moves a tab to a new browsing context group on this navigation. */
export function leavesGroup(tab: Navigation, origin: unknown, policy: string): boolean {
  const before = tab.openerPolicy;
  if (!policy && (!before || (before === "same-origin-allow-popups" && tab.url === BLANK)))
    return false;
  return policy !== before || origin !== tab.origin;
}

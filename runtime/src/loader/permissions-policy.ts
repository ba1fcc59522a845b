/** Which features a document may use, by the `Permissions-Policy` headers and `allow` attributes around it. */

import { originOf } from "../network/headers";
import type { Navigation } from "./navigation";

/** These features default to all origins. Any other defaults to same-origin frames only. */
const FOR_ALL = /^(gamepad|sync-xhr|picture-in-picture|storage-access)$/;

function isListed(list: string, origin: unknown, self: unknown, src?: unknown): boolean {
  return (list.match(/[^\s"'()]+/g) ?? []).some((item) => {
    if (item === "*") return true;
    if (item === "self" || item === "src") return origin === (item === "self" ? self : src);
    const [scheme, domain] = item.split("*");
    if (typeof origin !== "string") return false;
    return domain
      ? origin.startsWith(scheme) && origin.endsWith(domain)
      : URL.parse(item)?.origin === origin;
  });
}

function headerAllows(page: Navigation, feature: string, origin: unknown): boolean {
  const list = new RegExp(`(?:^|[,\\n])\\s*${feature}=([^,;\\n]*)`).exec(
    page.permissionsPolicy,
  )?.[1];
  return list === undefined || isListed(list, origin, page.origin);
}

export function isPermitted(frame: Navigation, feature: string): boolean {
  const { parent, element, origin } = frame;
  if (!headerAllows(frame, feature, origin)) return false;
  if (!parent || !element) return true;
  if (!isPermitted(parent, feature) || !headerAllows(parent, feature, origin)) return false;
  const allow = `${element.getAttribute("allow") ?? ""};${element.hasAttribute("allowfullscreen") ? "fullscreen *" : ""}`;
  const list = new RegExp(`(?:^|;)\\s*${feature}(?![\\w-])([^;]*)`).exec(allow)?.[1];
  if (list === undefined) return FOR_ALL.test(feature) || origin === parent.origin;
  const address = URL.parse(element.getAttribute("src") ?? "", element.baseURI)?.href ?? "";
  const src = typeof origin === "string" && address.startsWith("http") ? originOf(address) : origin;
  return isListed(list.trim() || "src", origin, parent.origin, src);
}

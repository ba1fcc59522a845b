/** Which of an image's files a browser picks, and how large it is. */

import { imageSize } from "image-size";

import { approximate } from "../base/capabilities";
import { toPixels } from "../css/lengths";
import { type Device, matchesMedia } from "../css/media";
import { mediaType } from "../network/messages";
import type { Resource } from "../network/subresources";

export interface Candidate {
  url: string;
  density: number;
}

export interface Size {
  width: number;
  height: number;
  /** The file is truncated. It loads, but may not decode. */
  isCut?: boolean;
}

const CANDIDATE = /[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s*([^,]*))/g;
const SUPPORTED = /^image\/(a?png|p?jpe?g|gif|webp|avif|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon)/i;
const DECODED = /^(png|jpg|gif|webp|avif|bmp|ico|cur)$/;
const ENDS: Record<string, string | undefined> = { png: "IEND", jpg: "\xff\xd9", gif: "\0;" };
/** The marker that precedes the pixel data in each format. */
const STARTS: Record<string, string | undefined> = { png: "IDAT", jpg: "\xff\xda" };
const XML_ATTRIBUTE = /\s+([^\s=<>/]+)\s*=\s*(?:"[^"<]*"|'[^'<]*')/g;
const XML_TAG = /<(?:(\/?)([^\s<>/]+)((?:\s+[^\s=<>/]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*)\s*(\/?)>)?/g;
const DEFAULT_SIZE = { width: 300, height: 150 };

function slotWidth(sizes: string, device: Device): number {
  const viewport = { innerWidth: device.width, innerHeight: device.height };
  for (const size of sizes.split(/,(?![^(]*\))/).filter((each) => each.trim())) {
    const [, condition = "", length = ""] =
      /^(.*?)\s*((?:calc|min|max|clamp)\(.*|\S+)$/s.exec(size.trim()) ?? [];
    if (condition && !matchesMedia(condition, device)) continue;
    const width = toPixels(length, { em: 16, rem: 16, whole: undefined, viewport });
    if (width) return width;
    if (length === "auto") approximate("sizes");
  }
  return device.width;
}

/** The least dense file that is dense enough for the screen. */
export function pickCandidate(
  src: string | null,
  srcset: string | null,
  sizes: string | null,
  device: Device,
): Candidate | undefined {
  const candidates = Array.from(srcset?.matchAll(CANDIDATE) ?? [], ([, url = "", descriptor]) => {
    const [, number = 1, unit] = /([\d.]+)([wx])/.exec(descriptor ?? "") ?? [];
    return { url, density: Number(number) / (unit === "w" ? slotWidth(sizes ?? "", device) : 1) };
  });
  if (src?.trim() && !/\dw\s*(,|$)/.test(srcset ?? "")) candidates.push({ url: src, density: 1 });
  candidates.sort((a, b) => a.density - b.density);
  const wanted = device.deviceScaleFactor ?? 1;
  return candidates.find(({ density }) => density >= wanted) ?? candidates.at(-1);
}

export function candidateOf(image: Element, device: Device): Candidate | undefined {
  const { parentElement: parent } = image;
  const pick = (from: Element, src: string | null): Candidate | undefined =>
    pickCandidate(src, from.getAttribute("srcset"), from.getAttribute("sizes"), device);
  for (const source of parent?.localName === "picture" ? parent.children : []) {
    if (source === image) break;
    const [type, media] = [source.getAttribute("type"), source.getAttribute("media")];
    const fits = (!type || SUPPORTED.test(type)) && (!media || matchesMedia(media, device));
    const candidate = source.localName === "source" && fits && pick(source, null);
    if (candidate) return candidate;
  }
  return pick(image, image.getAttribute("src"));
}

/** Checks XML syntax without building a tree. */
function isWellFormed(xml: string): boolean {
  const text = xml.replace(
    /<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!DOCTYPE[^>[]*(\[.*?]\s*)?>/gs,
    "",
  );
  const open: string[] = [];
  const isEntity = (name: string): boolean =>
    /^(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+)$/.test(name) || xml.includes(`<!ENTITY ${name}`);
  const isDeclared = (name: string): boolean =>
    !name.includes(":") || name.startsWith("xml") || text.includes(`xmlns:${name.split(":")[0]}`);
  for (const [, name] of text.matchAll(/&(?:([^\s&;<]+);)?/g))
    if (!name || !isEntity(name)) return false;
  for (const [, end, tag, attributes, empty] of text.matchAll(XML_TAG)) {
    if (!tag || (end && open.pop() !== tag)) return false;
    const names = Array.from(attributes.matchAll(XML_ATTRIBUTE), ([, name]) => name);
    if (new Set(names).size < names.length || ![tag, ...names].every(isDeclared)) return false;
    if (!end && !empty) open.push(tag);
  }
  return !open.length && !/^[ \t\r\n]+<\?xml\s/.test(xml);
}

/** image-size rejects an SVG without a size, and treats the size of a `viewBox` as pixels. */
function svgSize(text: string): Size | undefined {
  const tag = /<svg\s[^>]*xmlns\s*=[^>]*>/.exec(text)?.[0];
  if (!tag || !isWellFormed(text)) return undefined;
  const attribute = (name: string): string =>
    new RegExp(`\\s${name}\\s*=\\s*["']([^"']*)`).exec(tag)?.[1]?.trim() ?? "";
  const [width, height] = ["width", "height"].map((name) => {
    const [, number, unit = ""] = /^([\d.]+)(px|pt|em|in|cm|mm)?$/.exec(attribute(name)) ?? [];
    return Number(number) * ({ pt: 4 / 3, em: 16, in: 96, cm: 37.8, mm: 3.78 }[unit] ?? 1);
  });
  const [, , across = 0, down = 0] = attribute("viewBox")
    .split(/[\s,]+/)
    .map(Number);
  const ratio = across / down;
  if (!ratio || (width && height))
    return { width: width || DEFAULT_SIZE.width, height: height || DEFAULT_SIZE.height };
  const used =
    width || (height ? height * ratio : Math.min(DEFAULT_SIZE.width, DEFAULT_SIZE.height * ratio));
  return { width: used, height: used / ratio };
}

/** Undefined for a file that Chromium cannot decode, as far as its header shows. */
export function sizeOf({ bytes, headers }: Resource): Size | undefined {
  if (mediaType(headers) === "image/svg+xml") return svgSize(String(bytes));
  try {
    const { width, height, type = "", orientation = 1 } = imageSize(bytes);
    if (!DECODED.test(type) || !bytes.includes(STARTS[type] ?? "", 0, "latin1")) return undefined;
    const isCut =
      type === "webp"
        ? bytes.length < bytes.readUInt32LE(4) + 8
        : bytes.lastIndexOf(ENDS[type] ?? "", undefined, "latin1") < 0;
    return orientation > 4 ? { width: height, height: width, isCut } : { width, height, isCut };
  } catch {
    return undefined;
  }
}

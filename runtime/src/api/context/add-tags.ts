/** `addStyleTag` and `addScriptTag`. */

import { readFile } from "node:fs/promises";

import { createHandle } from "../handles";
import type { FrameHost } from "./frame-host";

export interface Tag {
  url?: string;
  path?: string;
  content?: string;
  type?: string;
}

export async function addTag(
  frame: FrameHost,
  tag: "style" | "script",
  { url, path, content, type }: Tag = {},
): Promise<object> {
  const { driver, navigation, tab } = frame;
  const name = path?.replaceAll("\n", "");
  const sourceURL = tag === "style" ? `/*# sourceURL=${name}*/` : `\n//# sourceURL=${name}`;
  const text = path ? (await readFile(path, "utf8")) + sourceURL : content;
  if (!url && text === undefined)
    throw new Error("Provide an object with a `url`, `path` or `content` property");
  await driver.ready();
  const { document } = navigation.document.window;
  const element = document.createElement(url && tag === "style" ? "link" : tag);
  const source = !url
    ? { textContent: text }
    : tag === "style"
      ? { rel: "stylesheet", href: url }
      : { src: url };
  Object.assign(element, source, type && { type });
  const loaded = new Promise((resolve) => {
    for (const event of ["load", "error"])
      element.addEventListener(event, () => resolve(event === "load"));
    if (!url) resolve(true);
  });
  const { problems } = tab.context;
  const known = problems.length;
  await driver.act(() => document.head.append(element));
  const isLoaded = await loaded;
  const refusal = problems
    .slice(known)
    .find((problem) => problem.includes("Content Security Policy"));
  if (refusal || !isLoaded) throw new Error(refusal ?? `Failed to load ${tag} at ${url}`);
  return createHandle(driver, element);
}

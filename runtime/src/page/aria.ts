/** Aria snapshots in Playwright's format, and its rules for matching a template. */

import {
  generateAriaTree,
  parseAriaTemplate,
  renderAriaTree,
  type AriaNode,
  type AriaTemplateNode,
} from "ivya/aria";
import { FRAME_NAME, withFramesMarked } from "./roles";
import { inspect } from "./styles";

type Child = AriaNode | string;
type TextTemplate = { raw: string; normalized: string };

const FLAGS = ["checked", "disabled", "expanded", "level", "pressed", "selected"] as const;

function treeOf(element: Element): AriaNode {
  const restoreFrames = (node: AriaNode): AriaNode =>
    node.name === FRAME_NAME
      ? { ...node, role: "iframe", name: "", children: [] }
      : {
          ...node,
          children: node.children.map((c) => (typeof c === "string" ? c : restoreFrames(c))),
        };
  return restoreFrames(inspect(() => withFramesMarked(() => generateAriaTree(element))));
}

/** ivya quotes values as Playwright does, but has no function for it and leaves keys bare. */
function yamlValue(text: string): string {
  const fragment = { role: "fragment", children: [text] } as AriaNode;
  return text ? renderAriaTree(fragment).slice("- text: ".length) : '""';
}

function yamlKey(node: AriaNode): string {
  let key: string = node.role;
  if (node.name && node.name.length <= 900) {
    key += ` ${/^\/(.*\/)?$/s.test(node.name) ? node.name : JSON.stringify(node.name)}`;
  }
  for (const flag of FLAGS) {
    if (node[flag]) key += node[flag] === true ? ` [${flag}]` : ` [${flag}=${node[flag]}]`;
  }
  return yamlValue(key) === key ? key : `'${key.replaceAll("'", "''")}'`;
}

function linesOf(node: Child): string[] {
  if (typeof node === "string") return [`- text: ${yamlValue(node)}`];
  const key = `- ${yamlKey(node)}`;
  const props = Object.entries(node.props).map(
    ([name, value]) => `- /${name}: ${yamlValue(value)}`,
  );
  const [first, ...rest] = node.children;
  if (!props.length && first === undefined) return [key];
  if (!props.length && typeof first === "string" && !rest.length)
    return [`${key}: ${yamlValue(first)}`];
  return [`${key}:`, ...[...props, ...node.children.flatMap(linesOf)].map((line) => `  ${line}`)];
}

export function ariaSnapshot(element: Element): string {
  return treeOf(element).children.flatMap(linesOf).join("\n");
}

/** Rewrites the YAML that ivya's small parser does not know: single quotes and comments. */
function simplified(line: string): string {
  const unquoted = (text: string): string => text.replaceAll("''", "'");
  const withSafePattern = (key: string): string =>
    key.replace(
      /^(\w+ )(\/.*\/)/,
      (_, role: string, pattern: string) =>
        role + pattern.replace(/\\?"/g, "\\x22").replaceAll(": ", ":\\x20"),
    );
  return line
    .replace(/^\s*#.*/, "")
    .replace(
      /^(\s*- )(\w+ \/(?:\\.|[^/])*\/)/,
      (_, dash: string, key: string) => dash + withSafePattern(key),
    )
    .replace(
      /^(\s*- )'((?:[^']|'')*)'/,
      (_, dash: string, key: string) => dash + withSafePattern(unquoted(key)),
    )
    .replace(
      /^(\s*- (?:"(?:\\.|[^"\\])*"|[^":])*: )'((?:[^']|'')*)'\s*$/,
      (_, key: string, value: string) => key + JSON.stringify(unquoted(value)),
    );
}

export function parseTemplate(yaml: string): AriaTemplateNode {
  return parseAriaTemplate(yaml.split(/\r?\n/).map(simplified).join("\n"));
}

function matchesValue(text: string | undefined, template: TextTemplate | undefined): boolean {
  if (!template?.normalized) return true;
  if (!text) return false;
  if (text === template.normalized || text === template.raw) return true;
  const pattern = /^\/(.*)\/$/s.exec(template.raw)?.[1];
  try {
    return pattern !== undefined && new RegExp(pattern).test(text);
  } catch {
    return false; // Text between slashes need not be a pattern.
  }
}

function matches(node: Child, template: AriaTemplateNode, isExact: boolean): boolean {
  if (template.kind === "text")
    return typeof node === "string" && matchesValue(node, template.text);
  if (typeof node === "string") return false;
  if (template.role !== "fragment" && template.role !== node.role) return false;
  const differs = (flag: (typeof FLAGS)[number]): boolean =>
    template[flag] !== undefined &&
    template[flag] !== (flag === "disabled" ? !!node[flag] : node[flag]);
  if (FLAGS.some(differs) || !matchesValue(node.props.url, template.props?.url)) return false;
  const { name, children = [], containerMode = isExact ? "deep-equal" : "contain" } = template;
  if (typeof name === "string" && name !== node.name) return false;
  if (typeof name === "object" && !(node.name && new RegExp(name.pattern).test(node.name)))
    return false;

  if (containerMode !== "contain") {
    return (
      children.length === node.children.length &&
      children.every((child, i) => matches(node.children[i], child, containerMode === "deep-equal"))
    );
  }
  let found = 0;
  for (const child of node.children) {
    if (found < children.length && matches(child, children[found], false)) found++;
  }
  return found === children.length;
}

/** A template may match at any depth. */
export function matchesTemplate(element: Element, template: AriaTemplateNode): boolean {
  const visit = (node: Child): boolean =>
    matches(node, template, false) || (typeof node !== "string" && node.children.some(visit));
  return visit(treeOf(element));
}

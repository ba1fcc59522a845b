/** Splits a model's reply into prose and `<dyad-*>` tags. The main process and the page share it. */

export interface Tag {
  kind: "tag";
  /** Without the prefix: "write", "rename", "delete", "tool" or "chat-summary". */
  name: string;
  attributes: Record<string, string>;
  body: string;
}

export type Part = Tag | { kind: "paragraph"; text: string };

// Attribute values are matched as a whole, because they may hold angle brackets.
const TAG = /<dyad-([\w-]+)((?:\s+[\w-]+="[^"]*")*)\s*>([\s\S]*?)<\/dyad-\1>/g;
const ATTRIBUTE = /([\w-]+)="([^"]*)"/g;
const CHANGES = ["write", "rename", "delete"];

function paragraphs(prose: string): Part[] {
  const texts = prose.split(/\n\s*\n/).map((text) => text.trim());
  return texts.filter(Boolean).map((text) => ({ kind: "paragraph", text }));
}

export function parseResponse(response: string): Part[] {
  const parts: Part[] = [];
  let position = 0;
  for (const match of response.matchAll(TAG)) {
    const [whole, name, attributeText, body] = match;
    const pairs = [...attributeText.matchAll(ATTRIBUTE)].map(([, key, value]) => [key, value]);
    parts.push(...paragraphs(response.slice(position, match.index)));
    parts.push({ kind: "tag", name, attributes: Object.fromEntries(pairs), body: body.trim() });
    position = match.index + whole.length;
  }
  return [...parts, ...paragraphs(response.slice(position))];
}

export function tagsOf(response: string): Tag[] {
  return parseResponse(response).filter((part) => part.kind === "tag");
}

/** The tags that change files. */
export function changesOf(response: string): Tag[] {
  return tagsOf(response).filter((tag) => CHANGES.includes(tag.name));
}

export function summaryOf(response: string): string | undefined {
  return tagsOf(response).find((tag) => tag.name === "chat-summary")?.body;
}

/** The line that the user sees for a tag; none for a tag that is not shown. */
export function labelOf({ name, attributes }: Tag): string | undefined {
  const labels: Record<string, string> = {
    write: `Write ${attributes.path}`,
    rename: `Rename ${attributes.from} to ${attributes.to}`,
    delete: `Delete ${attributes.path}`,
    tool: `Tool ${attributes.name} ${attributes.outcome}`,
  };
  return labels[name];
}

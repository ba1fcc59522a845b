import { AI_RULES_PROMPT } from "../../../src/prompts";

/** Replaces the wording that a message baseline should not depend on. */
export function normalizeMessagesAriaSnapshot(snapshot: string): string {
  const normalized = snapshot
    .replaceAll(`- paragraph: ${AI_RULES_PROMPT}`, '- paragraph: "[[AI_RULES_GENERATION_PROMPT]]"')
    .replace(/^- text: "Version (\d+): .*file\(s\)"$/gm, '- text: "[[Version $1: files changed]]"');
  return `${normalized.trimEnd()}\n`;
}

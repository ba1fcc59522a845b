/** `page.keyboard`: key events on the focused element, followed by their default actions. */

import type { Driver } from "./driver";
import { applyEdit } from "./editing";
import { fire, type EventFields } from "./events";
import { focusedElement } from "./focus";
import { afterKeyDown, afterKeyPress, afterSpaceUp } from "./key-actions";
import { findKey, type Key } from "./keys";
import { nextTask, sleep } from "./timing";

export interface TypingOptions {
  delay?: number;
}

export function modifierFields(held: Iterable<string>): EventFields {
  const keys = [...held].map((name) => findKey(name)?.key);
  return {
    shiftKey: keys.includes("Shift"),
    ctrlKey: keys.includes("Control"),
    altKey: keys.includes("Alt"),
    metaKey: keys.includes("Meta"),
  };
}

export class Keyboard {
  private readonly driver: Driver;
  /** Space activates a button on release, if it was also pressed there. */
  private spaceTarget: Element | undefined = undefined;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  down(name: string): Promise<void> {
    return this.driver.act(() => this.keyDown(name));
  }

  up(name: string): Promise<void> {
    return this.driver.act(() => this.keyUp(name));
  }

  insertText(text: string): Promise<void> {
    return this.driver.act(() => applyEdit(this.driver.host, "insertText", text));
  }

  press(chord: string, options: TypingOptions = {}): Promise<void> {
    // A plus that follows a separator, or stands alone, is the key itself.
    const names = chord.match(/(?<=^|\+)(\+(?=$|\+)|[^+]+)/g) ?? [chord];
    return this.driver.act(() => this.stroke(names, options));
  }

  type(text: string, options: TypingOptions = {}): Promise<void> {
    return this.driver.act(async () => {
      for (const character of text) {
        if (findKey(character)) await this.stroke([character], options);
        else await applyEdit(this.driver.host, "insertText", character);
      }
    });
  }

  private async stroke(names: string[], { delay }: TypingOptions): Promise<void> {
    for (const name of names) await this.keyDown(name);
    if (delay) await sleep(delay);
    for (const name of [...names].reverse()) await this.keyUp(name);
  }

  private resolve(name: string): Key {
    const key = findKey(name);
    if (!key) throw new Error(`Unknown key: "${name}"`);
    return key.shifted && this.driver.heldKeys.has("Shift") ? { ...key, key: key.shifted } : key;
  }

  private async send(type: string, { key, code, keyCode }: Key, charCode = 0): Promise<boolean> {
    const legacy = { keyCode: charCode || keyCode, which: charCode || keyCode, charCode };
    const fields = {
      key,
      code,
      isComposing: false,
      ...legacy,
      ...modifierFields(this.driver.heldKeys),
    };
    // The key's own press may have started a navigation, which has no document until it has loaded.
    if (typeof document === "undefined") await this.driver.ready();
    const proceeds = fire(focusedElement(), type, fields);
    await Promise.resolve();
    return proceeds;
  }

  private async keyDown(name: string): Promise<void> {
    const { heldKeys, host } = this.driver;
    const key = this.resolve(name);
    heldKeys.add(key.key);
    const proceeds = await this.send("keydown", key);
    if (key.key === " ") this.spaceTarget = proceeds ? focusedElement() : undefined;
    const isShortcut = ["Control", "Alt", "Meta"].some((modifier) => heldKeys.has(modifier));
    if (proceeds && !isShortcut && (key.key.length === 1 || key.key === "Enter")) {
      const charCode = key.key === "Enter" ? 13 : key.key.charCodeAt(0);
      if (await this.send("keypress", key, charCode)) await afterKeyPress(host, key.key, heldKeys);
    } else if (proceeds) await afterKeyDown(host, key.key, heldKeys);
    await nextTask();
  }

  private async keyUp(name: string): Promise<void> {
    const key = this.resolve(name);
    this.driver.heldKeys.delete(key.key);
    const proceeds = await this.send("keyup", key);
    if (proceeds && key.key === " " && this.spaceTarget === focusedElement())
      afterSpaceUp(this.spaceTarget);
    await nextTask();
  }
}

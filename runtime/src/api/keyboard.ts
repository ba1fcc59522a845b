/** `page.keyboard`: key events on the focused element, followed by their default actions. */

import { sleep } from "../base/timing";
import { applyEdit } from "../dom/editing";
import { fire, type EventFields } from "../dom/events";
import { focusedElement } from "../dom/focus";
import { afterKeyDown, afterKeyPress, afterSpaceUp } from "../dom/key-actions";
import { findKey, type Key } from "../dom/keys";
import { noteUserActivation } from "../dom/light-dismiss";
import { asUser } from "../dom/listeners";
import { noteKeyboardUse } from "../dom/pointer";
import type { Driver } from "./driver";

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
  private readonly pressed = new Set<string>();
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
    return this.driver.act(() => this.insert(text));
  }

  press(chord: string, options: TypingOptions = {}): Promise<void> {
    // A "+" that follows a separator, or stands alone, is the plus key.
    const names = chord.match(/(?<=^|\+)(\+(?=$|\+)|[^+]+)/g) ?? [chord];
    return this.driver.act(() => this.stroke(names, options));
  }

  type(text: string, options: TypingOptions = {}): Promise<void> {
    return this.driver.act(async () => {
      for (const character of text) {
        if (findKey(character)) await this.stroke([character], options);
        else await this.insert(character);
      }
    });
  }

  private insert(text: string): Promise<void> {
    return this.asUser(() => applyEdit(this.driver.host, "insertText", text));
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

  private send(
    type: string,
    { key, code, keyCode, location = 0 }: Key,
    repeat = false,
    charCode = 0,
  ): boolean {
    const legacy = { keyCode: charCode || keyCode, which: charCode || keyCode, charCode };
    const fields = {
      key,
      code,
      location,
      repeat,
      isComposing: false,
      ...legacy,
      ...modifierFields(this.driver.heldKeys),
    };
    return fire(focusedElement(), type, fields);
  }

  /** An earlier key event may have started a navigation, which has no document until it has loaded. */
  private async asUser<T>(action: () => T | Promise<T>): Promise<T> {
    const done = await asUser(async () => globalThis.document && { result: await action() });
    if (done) return done.result;
    await this.driver.ready();
    return asUser(action);
  }

  private async keyDown(name: string): Promise<void> {
    const { heldKeys, host } = this.driver;
    const key = this.resolve(name);
    const repeats = this.pressed.has(key.code);
    this.pressed.add(key.code);
    heldKeys.add(key.key);
    const isShortcut = ["Control", "Alt", "Meta"].some((modifier) => heldKeys.has(modifier));
    // Shift changes the name of a numpad key, but not its default action.
    const action = key.location ? findKey(name)!.key : key.key;
    const isText = !isShortcut && /^([^\0]|Enter)$/.test(action);
    await this.asUser(async () => {
      if (key.key !== "Escape") noteUserActivation();
      if (!isShortcut) noteKeyboardUse();
      const proceeds = this.send("keydown", key, repeats);
      if (!globalThis.document) return;
      if (key.key === " ") this.spaceTarget = proceeds ? focusedElement() : undefined;
      if (!proceeds) return;
      if (!isText) return afterKeyDown(host, action, heldKeys);
      const charCode = key.key === "Enter" ? 13 : key.key.charCodeAt(0);
      if (this.send("keypress", key, repeats, charCode) && globalThis.document)
        return afterKeyPress(host, key.key, heldKeys);
    });
  }

  private async keyUp(name: string): Promise<void> {
    const key = this.resolve(name);
    this.pressed.delete(key.code);
    this.driver.heldKeys.delete(key.key);
    await this.asUser(() => {
      const target = focusedElement();
      if (this.send("keyup", key) && key.key === " " && this.spaceTarget === target)
        afterSpaceUp(target);
    });
  }
}

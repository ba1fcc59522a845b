/** Pointer capture: while a button is down, an element may take the release and the click for itself. */

import { domError, type DomWindow } from "../base/patch";
import { fire, type EventFields } from "./events";
import { defineMethods } from "./define-members";

export const MOUSE_ID = 1;

let isDown = false;
let capturer: Element | undefined;

export function notePress(): void {
  [isDown, capturer] = [true, undefined];
}

/** Runs `release` with the element that has captured the pointer, if any. */
export function releaseCaptured(fields: EventFields, release: (holder?: Element) => void): void {
  const holder = capturer?.isConnected ? capturer : undefined;
  if (holder) fire(holder, "gotpointercapture", { ...fields, cancelable: false });
  release(holder);
  [isDown, capturer] = [false, undefined];
  if (holder) fire(holder, "lostpointercapture", { ...fields, cancelable: false });
}

export function installPointerCapture({ Element: { prototype } }: DomWindow): void {
  const check = (self: Element, id: number): void => {
    if (id !== MOUSE_ID)
      throw domError(self, "NotFoundError", "No active pointer with the given id is found.");
  };
  defineMethods(prototype, {
    hasPointerCapture: (self, id: number) => id === MOUSE_ID && capturer === self,
    setPointerCapture(self, id: number) {
      check(self, id);
      if (isDown) capturer = self;
    },
    releasePointerCapture(self, id: number) {
      check(self, id);
      if (capturer === self) capturer = undefined;
    },
  });
}

/** `page.mouse`, only for the window's empty corner, where Dyad's tests move the mouse out of the way. */

import { guarded, type Page, unsupported } from "../vitest/index";

const CORNER_SIZE = 10;

export function cornerMouse(page: Page): object {
  function corner(x: number, y: number) {
    if (Math.max(x, y) > CORNER_SIZE) unsupported(`Pointing at (${x}, ${y})`);
    return page.locator("body");
  }
  return guarded("mouse", {
    click: (x: number, y: number) => corner(x, y).click({ force: true }),
    move: (x: number, y: number) => corner(x, y).hover({ force: true }),
  });
}

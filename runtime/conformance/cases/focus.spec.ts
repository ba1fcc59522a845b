/** The HTML standard's focus, and the order in which listeners and microtasks run. */

import { expect, type Page } from "@playwright/test";
import { gives, logOf, logs, passes, records } from "./case";

const focused = (page: Page): Promise<string> => page.evaluate("document.activeElement.id");
const frames = (page: Page): Promise<unknown> =>
  page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))");

async function tabs(page: Page, count: number, key = "Tab"): Promise<string[]> {
  const stops = [];
  while (stops.length < count) {
    await page.keyboard.press(key);
    stops.push(
      await page.evaluate<string>(
        "(document.activeElement.shadowRoot ?? document).activeElement.id",
      ),
    );
  }
  return stops;
}

records(
  "what a script can focus",
  `<input id=start><main><div id=div>a</div><div id=tabindex tabindex=-1>a</div><a id=anchor>a</a><a id=link href=#>a</a>
  <input id=disabled disabled><input id=hidden hidden><input id=invisible style="visibility:hidden"><input id=type type=hidden>
  <p inert><input id=inert></p><fieldset disabled><input id=fieldset></fieldset><details><summary id=summary>a</summary><input id=folded></details>
  <div id=editable contenteditable>a</div><label id=label for=link>a</label><label id=for for=control>a</label><input id=control>
  <dialog><input id=closed></dialog><select id=select></select><textarea id=textarea></textarea><button id=button>a</button></main>`,
  (page) =>
    page.evaluate(`[...document.querySelectorAll("main [id]")].map((element) => {
      $("#start").focus(); element.focus();
      return [element.id, document.activeElement.id, element.tabIndex].join(" ");
    })`),
);

records(
  "an element that can no longer have the focus loses it",
  `<button id=disabled>a</button><button id=hidden>a</button><p><button id=inert>a</button></p><button id=removed>a</button>
  <p><button id=cleared>a</button></p><button id=brief>a</button><script>watch("blur focusout")</script>`,
  async (page) => {
    const changes = {
      disabled: "it.disabled = true",
      hidden: "it.style.display = 'none'",
      inert: "it.parentNode.inert = true",
      removed: "it.remove()",
      cleared: "it.parentNode.textContent = ''",
      brief: "it.disabled = true; it.disabled = false",
    };
    for (const [id, change] of Object.entries(changes)) {
      await page.evaluate(
        `{ const it = $("#${id}"); it.focus(); ${change}; log("at once", document.activeElement.id) }`,
      );
      await frames(page);
      await page.evaluate(`log("later", document.activeElement.id)`);
    }
    return logOf(page);
  },
);

passes(
  "a button that was disabled for a while does not get the focus back",
  `<button>Save</button><script>$("button").addEventListener("click", ({ target }) => {
    target.disabled = true; setTimeout(() => { target.disabled = false; target.textContent = "Saved" }, 1000); })</script>`,
  async (page) => {
    await page.getByRole("button").press("Enter");
    await expect(page.getByRole("button", { name: "Saved" })).not.toBeFocused();
  },
);

records(
  "the events of a move of the focus",
  `<input id=a><input id=b><script>for (const type of ["blur", "focusout", "focus", "focusin", "change"])
    document.addEventListener(type, (event) => log(type, event.target.id, event.relatedTarget?.id, document.activeElement.id), true)</script>`,
  async (page) => {
    await page.fill("#a", "x");
    await page.keyboard.press("Tab");
    await page.evaluate(`$("#b").focus(); $("#a").blur(); $("#b").blur()`);
    return logOf(page);
  },
);

passes(
  "autofocus works once",
  `<input autofocus hidden><script>later(() => document.body.insertAdjacentHTML("beforeend", "<input id=a autofocus>"))</script>`,
  async (page) => {
    await expect(page.locator("#a")).toBeFocused();
    await page.evaluate(
      `$("#a").blur(); document.body.insertAdjacentHTML("beforeend", "<input id=b autofocus>")`,
    );
    await frames(page);
    expect(await focused(page)).toBe("");
  },
);

gives(
  "Tab goes on from where the user last was",
  `<input id=a><p>text</p><input id=b><button id=c>x</button><input id=d><button id=e>x</button><input id=f><script>
  $("#c").addEventListener("click", () => $("#c").remove()); $("#e").addEventListener("click", () => $("#e").disabled = true)</script>`,
  async (page) => {
    const stops = [];
    for (const start of ["p", "#c", "#e"]) {
      await page.click(start);
      await frames(page);
      stops.push(...(await tabs(page, 1)));
    }
    return stops;
  },
  ["b", "d", "f"],
);

gives(
  "Tab and focus() enter a shadow root",
  `<input id=a><div id=host><input id=slotted></div><input id=b><script>
  $("#host").attachShadow({ mode: "open" }).innerHTML = "<input id=first><slot></slot><input id=last>"</script>`,
  (page) => tabs(page, 5),
  ["a", "first", "slotted", "last", "b"],
);

logs(
  "microtasks run between the listeners of a user's event, but not of a script's",
  `<button>a</button><script>for (const type of ["click", "keydown"]) for (const target of [$("button"), document, document, window])
    target.addEventListener(type, () => { log("listener"); Promise.resolve().then(() => {}).then(() => log("microtask")); })</script>`,
  async (page) => {
    await page.click("button");
    await page.keyboard.press("a");
    await page.evaluate(`$("button").click()`);
  },
  [
    ...Array.from({ length: 8 }, () => ["listener", "microtask"]).flat(),
    ...Array(4).fill("listener"),
    ...Array(4).fill("microtask"),
  ],
);

logs(
  "a listener sees that an earlier one's microtask took its target away",
  `<div><button>a</button></div><script>
  $("button").addEventListener("click", ({ target }) => queueMicrotask(() => target.remove()));
  document.addEventListener("click", ({ target }) => log($("div").contains(target)))</script>`,
  (page) => page.click("button"),
  ["false"],
);

records(
  "adding and removing listeners",
  `<button>a</button><script>
  var button = $("button"), say = (text) => () => log(text), on = (...args) => button.addEventListener("click", ...args);
  var kept = say("removed with the wrong phase"); on(kept, true); button.removeEventListener("click", kept);
  var twice = say("added twice"); on(twice); on(twice);
  var late = say("removed meanwhile"); on(() => { button.removeEventListener("click", late); on(say("added meanwhile"), { once: true }); }, { once: true }); on(late);
  on({ handleEvent() { log("an object", this !== button); } }); on(null);
  var controller = new AbortController(); on(say("aborted"), { signal: controller.signal }); controller.abort();
  on(say("aborted before"), { signal: controller.signal });
  var bare = say("on the window"); addEventListener("click", bare); window.removeEventListener("click", bare);
  on(function (event) { log("trusted", event.isTrusted, this === button); })</script>`,
  async (page) => {
    await page.click("button");
    await page.evaluate("button.click()");
    return logOf(page);
  },
);

import { expect } from "@playwright/test";
import { briefly, gives, logOf, logs, passes, records, rejects } from "./case";

const MOUSE =
  "pointerover pointerenter pointerout pointerleave mouseover mouseenter mouseout mouseleave";
const PRESS =
  "pointerdown mousedown focus focusin blur focusout pointerup mouseup click dblclick contextmenu auxclick";
const TWO = `<div id=box><button id=a>A</button><button id=b>B</button></div>`;
const watching = (types: string, fields = ""): string =>
  `<script>watch("${types}", ${fields})</script>`;

records(
  "the events of a click",
  TWO + watching(`${MOUSE} pointermove mousemove ${PRESS}`),
  async (page) => {
    await page.locator("#a").click();
    await page.locator("#b").click();
    return logOf(page);
  },
);
records("the events of a double click", TWO + watching(PRESS, `"detail"`), async (page) => {
  await page.locator("#a").dblclick();
  return logOf(page);
});
records(
  "the events of a right click",
  TWO + watching("pointerdown mousedown contextmenu click", `"button", "buttons"`),
  async (page) => {
    await page.locator("#a").click({ button: "right" });
    return logOf(page);
  },
);
logs(
  "pointer fields",
  TWO + watching("pointerdown", `"pointerType", "isPrimary", "width"`),
  (page) => page.click("#a"),
  ["pointerdown a mouse true 1"],
);
logs(
  "modifiers",
  TWO + watching("click", `"shiftKey", "altKey"`),
  (page) => page.click("#a", { modifiers: ["Shift"] }),
  ["click a true false"],
);
logs(
  "a trial click does not click",
  TWO + watching("click"),
  (page) => page.click("#a", { trial: true }),
  [],
);
logs(
  "a prevented mousedown keeps focus away",
  TWO +
    watching("focus click") +
    `<script>$("#a").addEventListener("mousedown", (e) => e.preventDefault())</script>`,
  (page) => page.click("#a"),
  ["click a"],
);
logs(
  "a prevented pointerdown mutes the mouse events, and moves no focus",
  TWO +
    watching("mousedown focus mouseup click") +
    `<script>$("#a").addEventListener("pointerdown", (e) => e.preventDefault())</script>`,
  (page) => page.click("#a"),
  ["click a"],
);
logs(
  "a click on plain text blurs",
  `<input id=a><p>x</p>` + watching("blur"),
  async (page) => {
    await page.click("#a");
    await page.click("p");
  },
  ["blur a"],
);
logs(
  "a click inside a button focuses the button",
  `<button id=a><b>A</b></button>` + watching("focus"),
  (page) => page.click("b"),
  ["focus a"],
);
logs(
  "a click on a tight wrapper reaches its button",
  `<span><button id=a>A</button></span>` + watching("click"),
  (page) => page.click("span"),
  ["click a"],
);
logs(
  "a click waits for the element",
  watching("click") +
    `<script>later(() => document.body.innerHTML = "<button id=a>A</button>")</script>`,
  (page) => page.click("#a"),
  ["click a"],
);
logs(
  "a click waits until enabled",
  `<button id=a disabled>A</button><script>later(() => $("#a").disabled = false)</script>` +
    watching("click"),
  (page) => page.click("#a"),
  ["click a"],
);
logs(
  "a forced click on a disabled button does nothing",
  `<button id=a disabled>A</button>` + watching("click"),
  (page) => page.click("#a", { force: true }),
  [],
);
logs(
  "an icon without pointer events passes the click to its button",
  `<button id=a><b style="pointer-events:none">A</b></button>` + watching("click"),
  (page) => page.click("b"),
  ["click a"],
);
logs(
  "dispatchEvent needs no visibility",
  `<button id=a hidden>A</button>` + watching("click", `"bubbles"`),
  (page) => page.locator("#a").dispatchEvent("click"),
  ["click a true"],
);
logs(
  "a label clicks its checkbox once",
  `<label for=a><b>On</b></label><input id=a type=checkbox>` + watching("click input change"),
  (page) => page.click("b"),
  ["click a", "input a", "change a"],
);
logs(
  "a checkbox inside a label toggles once",
  `<label><input id=a type=checkbox> On</label>` + watching("click change"),
  (page) => page.click("#a"),
  ["click a", "change a"],
);
logs(
  "a label obeys a listener further up",
  `<label><b>On</b><input id=a type=checkbox></label><script>document.addEventListener("click", (e) => e.preventDefault())</script>` +
    watching("click"),
  (page) => page.click("b"),
  [],
);
logs(
  "a label leaves a link inside it alone",
  `<label><input id=a type=checkbox><a href="#terms">Terms</a></label>` + watching("click"),
  (page) => page.click("a"),
  [],
);
passes("a label focuses its field", `<label for=a>Name</label><input id=a>`, async (page) => {
  await page.click("label");
  await expect(page.locator("#a")).toBeFocused();
});
for (const sender of ["the user", "a script"])
  logs(
    `a label that ${sender} clicks focuses its radio button before it is chosen`,
    `<label for=a>Tea</label>
    <input id=a type=radio><script>
      for (const type of ["focus", "click"]) $("#a").addEventListener(type, () => log(type, $("#a").checked));
    </script>`,
    (page) =>
      sender === "a script"
        ? page.locator("label").evaluate((label: HTMLElement) => label.click())
        : page.click("label"),
    ["focus false", "click true"],
  );
passes(
  "a summary opens its details",
  `<details><summary><b>More</b></summary><p>x</p></details>`,
  async (page) => {
    await page.click("b");
    await expect(page.locator("p")).toBeVisible();
  },
);

const FORM = (inside: string): string =>
  `<form id=f>${inside}</form><script>$("#f").addEventListener("submit", (e) => { e.preventDefault(); log("submit", e.submitter?.id) })</script>`;
logs(
  "a click inside a submit button submits",
  FORM(`<button id=a><b>Go</b></button>`),
  (page) => page.click("b"),
  ["submit a"],
);
logs(
  "a plain button does not submit",
  FORM(`<button type=button>Go</button>`),
  (page) => page.click("button"),
  [],
);
logs(
  "an invalid form does not submit",
  FORM(`<input required><button>Go</button>`),
  (page) => page.click("button"),
  [],
);
logs(
  "a prevented click does not submit",
  FORM(`<button>Go</button>`) +
    `<script>document.addEventListener("click", (e) => e.preventDefault())</script>`,
  (page) => page.click("button"),
  [],
);
logs(
  "a button outside its form submits it",
  FORM("") + `<button id=a form=f>Go</button>`,
  (page) => page.click("button"),
  ["submit a"],
);
logs(
  "a valid decimal submits",
  FORM(`<input type=number step=0.01 min=0 value=19.99><button id=a>Go</button>`),
  (page) => page.click("button"),
  ["submit a"],
);

gives(
  "check and uncheck",
  `<label><input type=checkbox> On</label>`,
  async (page) => {
    const box = page.getByLabel("On");
    await box.check();
    await box.check();
    const checked = await box.isChecked();
    await box.uncheck();
    return [checked, await box.isChecked()];
  },
  [true, false],
);
gives(
  "radios exclude each other",
  `<input id=a type=radio name=r checked><input id=b type=radio name=r>`,
  async (page) => {
    await page.check("#b");
    return page.isChecked("#a");
  },
  false,
);
passes(
  "check works on a switch",
  `<button role=switch aria-checked=false>S</button><script>$("button").addEventListener("click", (e) => e.target.setAttribute("aria-checked", "true"))</script>`,
  async (page) => {
    await page.getByRole("switch").setChecked(true);
    await expect(page.getByRole("switch")).toBeChecked();
  },
);

rejects("a click on a hidden element", "Timeout 300ms", `<button hidden>A</button>`, (page) =>
  page.click("button", briefly),
);
rejects(
  "a click on a disabled button",
  "Timeout 300ms",
  `<button disabled><b>A</b></button>`,
  (page) => page.click("b", briefly),
);
rejects(
  "a click on an aria-disabled item",
  "Timeout 300ms",
  `<div role=menuitem aria-disabled=true>A</div>`,
  (page) => page.click("div", briefly),
);
rejects(
  "a click through pointer-events: none",
  "Timeout 300ms",
  `<div style="pointer-events:none"><button>A</button></div>`,
  (page) => page.click("button", briefly),
);
rejects(
  "a click on an inert element",
  "Timeout 300ms",
  `<div inert><button>A</button></div>`,
  (page) => page.click("button", briefly),
);
rejects(
  "a check that is prevented",
  "did not change its state",
  `<input type=checkbox><script>$("input").addEventListener("click", (e) => e.preventDefault())</script>`,
  (page) => page.check("input"),
);
rejects("a check on a button", "Not a checkbox or radio button", TWO, (page) => page.check("#a"));

const layered = (layer: string, button = ""): string =>
  `<button id=a style="${button}">A</button><div style="position:fixed;top:0;right:0;bottom:0;left:0;z-index:5;${layer}"></div>` +
  watching("click");

rejects("a click under an overlay", "intercepts pointer events", layered(""), (page) =>
  page.click("#a", { timeout: 2000 }),
);
logs(
  "a click waits for an overlay to go",
  layered("") + `<script>later(() => { $("div").remove(); log("gone") })</script>`,
  (page) => page.click("#a"),
  ["gone", "click a"],
);
logs(
  "a click above an overlay",
  layered("", "position:relative;z-index:6"),
  (page) => page.click("#a"),
  ["click a"],
);
logs(
  "a click through an overlay without pointer events",
  layered("pointer-events:none"),
  (page) => page.click("#a"),
  ["click a"],
);
logs(
  "a click beside an overlay that is moved away",
  layered("transform:translateX(100%)"),
  (page) => page.click("#a"),
  ["click a"],
);
logs(
  "a click follows an element that hovering replaces",
  `<p><button>A</button></p><script>
  $("button").addEventListener("mouseover", () => $("p").innerHTML = "<button id=a>A</button>");
</script>` + watching("click"),
  (page) => page.click("button"),
  ["click a"],
);
logs(
  "an option that the press hides gets no click",
  `<input autofocus><ul><li id=o>Paris</li></ul><script>
  $("input").focus(); $("input").addEventListener("blur", () => $("ul").hidden = true);
</script>` + watching("mousedown click"),
  (page) => page.click("#o"),
  ["mousedown o"],
);
logs(
  "an element that captures the pointer takes the release and the click",
  `${TWO}<script>$("#box").addEventListener("pointerdown", (event) => {
    $("#box").setPointerCapture(event.pointerId); log($("#box").hasPointerCapture(event.pointerId));
  })</script>` + watching("gotpointercapture pointerup mouseup lostpointercapture click"),
  (page) => page.click("#a"),
  [
    "true",
    "gotpointercapture box",
    "pointerup box",
    "mouseup box",
    "lostpointercapture box",
    "click box",
  ],
);
logs(
  "each event of a click names its button in the old way too",
  `<button id=a>A</button><script>watch("pointerdown mousedown mouseup click", "which")</script>`,
  (page) => page.click("#a").then(() => page.evaluate(`$("#a").click()`)),
  ["pointerdown a 1", "mousedown a 1", "mouseup a 1", "click a 1", "click a 1"],
);

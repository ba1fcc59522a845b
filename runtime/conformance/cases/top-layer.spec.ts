/** `<dialog>` and popovers. */

import { expect, type Page } from "@playwright/test";
import { briefly, logOf, passes, records, rejects } from "./case";

const STATE = `<script>
  var attempt = (action) => { try { action(); } catch (error) { log(error.name); } };
  var state = () => log("open:", [...document.querySelectorAll("dialog, [popover]")].filter((each) => each.checkVisibility())
    .map((each) => each.id).join(), "focus:", document.activeElement.id);
</script>`;
const DIALOG = `${STATE}<button id=open>Open</button><input id=outside>
  <dialog id=d><p>Text</p><input disabled><input id=first><form method=dialog><button id=ok value=yes>OK</button></form></dialog>
  <script>$("#open").addEventListener("click", () => $("#d").showModal())</script>`;

/** Takes each step, a key, a selector to click or a script, and notes the state after it. */
const steps =
  (...list: string[]) =>
  async (page: Page) => {
    for (const step of list) {
      await page.evaluate(`log(${JSON.stringify(`> ${step}`)})`);
      if (step.startsWith("#")) await page.click(step);
      else if (/^[A-Z]/.test(step)) await page.keyboard.press(step);
      else await page.evaluate(step);
      await page.evaluate(
        "new Promise((done) => requestAnimationFrame(() => setTimeout(done))).then(state)",
      );
    }
    return logOf(page);
  };

records(
  "a modal dialog",
  `${DIALOG}<script>watch("beforetoggle cancel", "cancelable", "newState");
  $("#d").addEventListener("close", () => log("close", $("#d").returnValue))</script>`,
  steps(
    "#open",
    '$("#outside").focus()',
    "Tab",
    "Shift+Tab",
    "Escape",
    "#open",
    "#ok",
    "#open",
    '$("#d").requestClose("no")',
  ),
);

records(
  "Escape can be refused, and closes only the topmost modal dialog",
  `${DIALOG}<dialog id=e>Text</dialog><dialog id=plain><input id=a><input id=auto autofocus></dialog><script>
  var refuse = (type) => document.addEventListener(type, (event) => event.preventDefault(), { once: true, capture: true });
  $("#first").addEventListener("click", () => $("#e").showModal())</script>`,
  steps(
    "#open",
    'refuse("keydown")',
    "Escape",
    'refuse("cancel")',
    "Escape",
    "#first",
    "Escape",
    "Escape",
    '$("#plain").show()',
    "Escape",
  ),
);

records(
  "a dialog's methods",
  `${DIALOG}<script>var d = $("#d"); watch("toggle", "oldState", "newState")</script>`,
  steps(
    'd.close("x"); log(d.returnValue); d.show(); d.show(); attempt(() => d.showModal()); log(d.matches(":modal"))',
    'd.close(); d.showModal(); d.showModal(); attempt(() => d.show()); log(d.matches(":modal"))',
    'd.remove(); $("#outside").focus(); d.close(); attempt(() => d.showModal())',
  ),
);

rejects("a click behind a modal dialog", "intercepts pointer events", DIALOG, async (page) => {
  await page.click("#open");
  await page.click("#outside", briefly);
});

passes("a field behind a modal dialog takes no text", DIALOG, async (page) => {
  await page.click("#open");
  await page.fill("#outside", "x");
  await expect(page.locator("#outside")).toHaveValue("");
});

passes("a dialog that is not modal blocks nothing", DIALOG, async (page) => {
  await page.evaluate(`$("#d").show()`);
  await page.click("#outside");
  await expect(page.locator("#outside")).toBeFocused();
});

passes(
  "a click on the backdrop reaches the dialog, and closes one that allows it",
  `${DIALOG}<script>watch("click"); $("#d").setAttribute("closedby", "any")</script>`,
  async (page) => {
    await page.click("#open");
    await page.click("#open", { force: true });
    await expect(page.locator("#d")).toBeHidden();
  },
);

const POPOVERS = `${STATE}<button id=toggle popovertarget=menu>a</button><button id=away>b</button>
  <button id=show popovertarget=menu popovertargetaction=show>c</button><button id=second popovertarget=other>d</button>
  <div id=menu popover><button id=more popovertarget=sub>e</button><button id=hide popovertarget=menu popovertargetaction=hide>f</button></div>
  <div id=sub popover style="margin-top:99px">g</div><div id=other popover><input id=auto autofocus></div>
  <div id=note popover=manual style="margin-bottom:0">h</div>`;

records(
  "popovers open by their buttons, and close by a click elsewhere or by Escape",
  POPOVERS,
  steps(
    ..."#toggle #toggle #show #show #more #sub Escape #more #away".split(" "),
    ...'#toggle #hide #toggle #second Escape $("#note").showPopover() #away Escape'.split(" "),
  ),
);

records(
  "a popover's methods and events",
  `${POPOVERS}<dialog id=d></dialog><style>#menu:popover-open + #sub{display:block}</style>
  <script>var menu = $("#menu"); watch("beforetoggle toggle", "oldState", "newState", "cancelable")</script>`,
  steps(
    'log(menu.popover, $("#away").popover, menu.togglePopover(), menu.matches(":popover-open")); menu.showPopover()',
    '$("#d").showModal(); attempt(() => $("#away").showPopover())',
    'menu.addEventListener("beforetoggle", (event) => event.preventDefault()); menu.showPopover()',
  ),
);

records(
  "a button's command",
  `${STATE}<button id=open commandfor=d command=show-modal>a</button><button id=own commandfor=p command=--own>b</button>
  <button id=pop commandfor=p command=toggle-popover>c</button><div id=p popover>d</div>
  <dialog id=d><button id=close commandfor=d command=close>e</button></dialog><script>watch("command", "command")</script>`,
  steps("#open", "#close", "#own", "#pop", "#pop"),
);

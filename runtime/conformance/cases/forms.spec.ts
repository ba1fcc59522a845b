/** The HTML standard's forms: validation, the entry list, submission and reset. */

import { expect, type Page } from "@playwright/test";
import { gives, logOf, logs, passes, records } from "./case";

const SHOW = `<script>
  var entries = (form, submitter) => [...new FormData(form, submitter)]
    .map(([name, value]) => name + "=" + (typeof value === "string" ? JSON.stringify(value) : "file " + value.name)).join(" ");
  var flags = (control) => "valueMissing typeMismatch patternMismatch tooLong tooShort rangeUnderflow rangeOverflow stepMismatch badInput customError"
    .split(" ").filter((flag) => control.validity[flag]).join() || "valid";
  var attempt = (action) => { try { action(); } catch (error) { log(error.name); } };
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    log("submit by", event.submitter && event.submitter.id, entries(event.target, event.submitter));
  });
</script>`;

const run = (source: string) => async (page: Page) => {
  await page.evaluate(source);
  return logOf(page);
};

records(
  "validity",
  `${SHOW}<form>
  <input required><input required value=" "><input required disabled><input required readonly><input type=hidden required>
  <input type=range required><fieldset disabled><input required><legend><input required></legend><legend><input required></legend></fieldset>
  <datalist><input required></datalist><textarea required></textarea><input type=checkbox required><input type=file required>
  <input type=radio name=a required><input type=radio name=a><input type=radio name=b required><input type=radio name=b checked>
  <select required><option value="">Pick<option>a</select><select required><option>a<option value="" selected>None</select>
  <select required multiple><option>a</select><select required><optgroup><option value="">a</optgroup></select>
  <input type=email value=a@b><input type=email value=a.b><input type=email value=a@b..c><input type=email value="a@b, c@d" multiple>
  <input type=email value="a@b,c" multiple><input type=url value=a.test><input type=url value=a:b>
  <input pattern="a|b" value=ab><input pattern="[0-9]+" value=12><input pattern="[0-9]+"><input pattern="[(]" value=x>
  <input pattern="\\p{L}" value=é><input type=number pattern=a value=1><input minlength=3 value=a><input maxlength=1 value=abc>
  <input type=number min=2 value=1><input type=number max=0 value=1><input type=number min=1 step=2 value=4>
  <input type=number min=0 value=1.5><input type=number value=1.5><input type=number min=0 step=any value=1.5>
  <input type=number min=0 step=0.01 value=19.99><input type=number min=x value=-1>
  <input type=date max=2020-12-31 value=2030-03-15><input type=date min=2020-12-31 value=2020-12-30>
  <input type=date min=2020-01-01 step=7 value=2020-01-08><input type=date min=2020-01-01 step=7 value=2020-01-09>
  <input type=date required value=2021-02-30><input type=month max=2020-02 value=2020-10><input type=week min=2020-W10 value=2020-W09>
  <input type=time min=09:00 max=17:00 value=08:59><input type=time min=22:00 max=02:00 value=23:00>
  <input type=time min=22:00 max=02:00 value=12:00><input type=time min=09:00 step=900 value=09:10><input type=time min=09:00 value=09:00:30>
  <input type=datetime-local max=2020-01-01T10:00 value=2020-01-01T10:01><button></button><button type=button></button></form>`,
  run(`for (const control of document.querySelectorAll("input, select, textarea, button"))
    log(control.localName, control.getAttributeNames().sort().map((name) => name + "=" + control.getAttribute(name)).join(" "),
      "->", control.willValidate ? flags(control) : "barred", control.checkValidity())`),
);

records(
  "validation messages",
  `<input required><input type=checkbox required><input type=radio name=a required><select required></select><input type=file required>
  <input type=email value=a><input type=email value=a@><input type=email value=@a><input type=url value=a><input pattern=b value=a>
  <input type=number min=2 value=1><input type=number max=0 value=1><input type=number min=0 step=2 value=3><input required disabled><input>`,
  run(
    `for (const control of document.querySelectorAll("input, select")) log(control.validationMessage)`,
  ),
);

records(
  "what the user typed is judged, and what a script set is not",
  `${SHOW}<input id=a minlength=3><input id=n type=number><input id=c><textarea id=t minlength=3></textarea>`,
  async (page) => {
    await page.fill("#a", "x");
    await page.fill("#t", "x");
    await page.locator("#n").pressSequentially("1e");
    return run(`log(flags($("#a")), $("#a").validationMessage, flags($("#t")), flags($("#n")), $("#n").validationMessage);
      $("#a").value = "y"; log(flags($("#a")));
      const { validity } = $("#c");
      $("#c").setCustomValidity("No"); log(flags($("#c")), $("#c").validationMessage, validity.valid);
      $("#c").setCustomValidity(""); log(validity.valid)`)(page);
  },
);

records(
  "an invalid form is not sent, and its first fault gets the focus",
  `${SHOW}<form id=f><input id=a required><input id=b type=date max=2020-12-31 name=b><button id=go>Go</button>
  <button id=draft formnovalidate>Draft</button></form><input id=c form=f required><script>watch("invalid focus", "bubbles", "cancelable")</script>`,
  async (page) => {
    await page.click("#go");
    await page.click("#draft");
    await page.fill("#a", "x");
    await page.fill("#c", "x");
    await page.fill("#b", "2030-03-15");
    await page.press("#a", "Enter");
    return run(`log($("#f").checkValidity()); $("#f").noValidate = true; $("#f").requestSubmit()`)(
      page,
    );
  },
);

records(
  "the entry list",
  `${SHOW}<form id=f><select name=off disabled><option>a</select><textarea name=off disabled>a</textarea><input name=off disabled>
  <fieldset disabled name=off><legend><input name=legend></legend><input name=off></fieldset><datalist><input name=list></datalist>
  <input type=checkbox name=box checked><input type=checkbox name=off><input type=radio name=radio value="" checked><input value=nameless>
  <select name=first><option disabled>a<option>  b   c </select><select name=third><option>a<option>b<option selected>c</select>
  <select name=off><option disabled selected>a<option>b</select><select name=off size=2><option>a</select>
  <select name=many multiple><option selected>a<option>b<option selected value=3>c<optgroup disabled><option selected>d</optgroup></select>
  <input name=readonly readonly value=a><input type=hidden name=_charset_><input type=file name=file><output name=off>a</output>
  <input name=dir dirname=dir.d value=a><input type=range name=range><input type=color name=color><input type=number name=number value=x>
  <input name=off form=other><button name=off>a</button><input type=submit name=off><input type=button name=off value=a>
  <button id=go name=go value=yes>Go</button><textarea name=last>a\nb</textarea></form><input name=outside form=f value=a><form id=other></form>
  <script>$("#f").addEventListener("formdata", (event) => event.formData.append("added", "a"))</script>`,
  async (page) => {
    await page.click("#go");
    return (await logOf(page))[0].split(/ (?=[\w.]+=)/);
  },
);

records(
  "ways to submit",
  `${SHOW}<form id=f><input id=a name=a><button id=plain type=button>a</button><input id=image type=image alt=Go width=9 height=9>
  <button id=odd type=odd>b</button><fieldset disabled><button id=off>c</button></fieldset></form>
  <form id=g><input id=b><button disabled>d</button></form><form id=h><input id=c><input type=date></form>
  <form id=i><input id=d name=d><input type=checkbox id=e></form><button id=far form=g name=far>e</button>`,
  async (page) => {
    for (const field of ["#b", "#c", "#d", "#e"]) await page.press(field, "Enter");
    for (const button of ["#plain", "#odd", "#far"]) await page.click(button);
    return run(`$("#off").click(); $("#image").click(); $("#f").requestSubmit();
      attempt(() => $("#f").requestSubmit($("#plain"))); attempt(() => $("#f").requestSubmit($("#far")));
      const form = $("#i"); form.addEventListener("submit", () => { log("heard"); form.requestSubmit(); });
      form.requestSubmit(); form.remove(); form.requestSubmit()`)(page);
  },
);

records(
  "reset",
  `${SHOW}<form id=f><input id=a name=a value=old><textarea id=t name=t>old</textarea><input type=checkbox id=c name=c checked>
  <select id=s name=s><option disabled>a<option>b<option>c</select><select id=m name=m multiple><option>a<option>b</select>
  <input type=file id=u name=u><input type=reset id=r></form>
  <script>var keep = true; $("#f").addEventListener("reset", (event) => { log("reset", $("#a").value); if (keep) event.preventDefault(); })</script>`,
  async (page) => {
    await page.fill("#a", "new");
    await page.fill("#t", "new");
    await page.uncheck("#c");
    await page.selectOption("#s", "c");
    await page.selectOption("#m", "b");
    await page.setInputFiles("#u", {
      name: "a.txt",
      mimeType: "text/plain",
      buffer: Buffer.from("a"),
    });
    await page.click("#r");
    await page.evaluate(`log(entries($("#f"))); keep = false`);
    await page.click("#r");
    return run(`log(entries($("#f")))`)(page);
  },
);

records(
  "checkboxes and radios",
  `<input type=checkbox id=a><input type=radio name=r id=b checked><input type=radio name=r id=c><form><input type=radio name=r id=d></form>
  <fieldset disabled><label id=l>x<input type=checkbox id=e></label></fieldset><script>
  watch("input change", "cancelable", "composed"); $("#a").indeterminate = true;
  var state = () => log([..."abcde"].filter((id) => $("#" + id).checked).join(""), $("#a").indeterminate);
  var prevents = true; document.addEventListener("click", (event) => { state(); if (prevents) event.preventDefault(); })</script>`,
  async (page) => {
    for (const box of ["#a", "#c"]) await page.click(box);
    await page.evaluate("state(); prevents = false");
    for (const box of ["#a", "#b", "#c", "#d"]) await page.click(box);
    return run(`$("#e").click(); $("#l").click(); state()`)(page);
  },
);

records(
  "values are cleaned",
  `<input id=a>`,
  run(`for (const [type, value, attributes] of [["text", "a\\nb"], ["email", " a@b "], ["url", " a:b "], ["number", "1e3"], ["number", "1,5"],
    ["number", " 1"], ["number", "12px"], ["date", "2020-2-3"], ["date", "2020-02-29"], ["time", "24:00"], ["datetime-local", "2020-01-01 10:00:00"],
    ["month", "2020-13"], ["week", "2021-W53"], ["color", "#ABCDEF"], ["range", "150"], ["range", "x"], ["range", "7", { step: 5, min: 0 }]]) {
    const input = Object.assign(document.createElement("input"), { type, ...attributes });
    input.value = value;
    log(type, JSON.stringify(value), JSON.stringify(input.value));
  }`),
);

records(
  "the state of a control in selectors",
  `<style>p{display:none} :invalid + p.invalid, :user-invalid + p.user, :disabled + p.disabled, :indeterminate + p.mixed,
  :read-only + p.readonly, :out-of-range + p.range{display:block}</style>
  <form><input type=date max=2020-01-01 value=2021-01-01><p class=invalid>date</p><input type=number max=1 value=2><p class=range>range</p>
  <input id=a type=email><p class=user>edited</p><input required><p class=user>untouched</p><input readonly><p class=readonly>readonly</p>
  <fieldset disabled><input><p class=disabled>in a fieldset</p></fieldset><input type=checkbox id=m><p class=mixed>mixed</p><button>Go</button></form>
  <p class=invalid>form</p><script>$("#m").indeterminate = true</script>`,
  async (page) => {
    const shown = async () => (await page.locator("p:visible").allTextContents()).join();
    await page.fill("#a", "x");
    const lines = [await shown()];
    await page.locator("#a").blur();
    lines.push(await shown());
    await page.click("button");
    return [...lines, await shown(), await page.locator("input:invalid").count()];
  },
);

logs(
  "a click chooses in a list box, and moves a slider",
  `<select id=s size=3><option>a<option>b</select><input id=r type=range value=0 step=10>
  <script>document.addEventListener("change", ({ target }) => log(target.id, target.value))</script>`,
  async (page) => {
    await page.getByRole("option", { name: "b" }).click();
    await page.click("#r");
  },
  ["s b", "r 50"],
);

gives(
  "keys in a drop-down, a slider and a search field",
  `<select id=s><option>apple<option>banana<option>blueberry</select><input id=r type=range value=0><input id=q type=search>`,
  async (page) => {
    await page.locator("#s").pressSequentially("bl");
    await page.press("#r", "PageUp");
    await page.fill("#q", "a");
    await page.press("#q", "Escape");
    return Promise.all(["#s", "#r", "#q"].map((field) => page.inputValue(field)));
  },
  ["blueberry", "10", ""],
);

passes(
  "only one of a group of details is open",
  `<details name=a open><summary>a</summary>first</details><details name=a><summary>b</summary>second<summary>c</summary></details>`,
  async (page) => {
    await page.getByText("b", { exact: true }).click();
    await page.getByText("c", { exact: true }).click();
    await expect(page.locator("details[open]")).toHaveText(["bsecondc"]);
  },
);

gives(
  "a form has its controls by name",
  `<form name=order title=t><input name=city value=a><input name=name value=b><input type=radio name=size value=c checked><input type=radio name=size></form>`,
  (page) =>
    page.evaluate(
      `{ const { order } = document.forms; [order.city.value, order.name.value, order.size.value, order.title, order.other] }`,
    ),
  ["a", "b", "c", "t", undefined],
);

records(
  "the members of controls",
  `${SHOW}<form id=f><fieldset id=set><input id=n type=number value=1.5 step=0.5 max=3><input id=d type=date value=2020-01-02></fieldset>
  <select id=s><option value=a>A</option><option> B </option></select><select id=m multiple><option selected>a</option><option>b</option></select>
  <textarea id=t>old</textarea><input id=i value=abc><input type=checkbox id=c><label id=l><input type=hidden><input id=in></label>
  <button id=b>b</button><output id=o>x</output></form><input id=far form=f><details id=more><summary>a</summary></details>`,
  run(`for (const read of [
    () => ($("#n").stepUp(), $("#n").value), () => ($("#n").stepUp(9), $("#n").value), () => ($("#n").value = "", $("#n").valueAsNumber),
    () => $("#d").valueAsDate.toISOString(), () => $("#d").valueAsNumber, () => ($("#d").valueAsNumber = 0, $("#d").value),
    () => ($("#s").value = "B", $("#s").selectedIndex), () => ($("#s").value = "no", [$("#s").selectedIndex, $("#s").value]),
    () => ($("#s").add(new Option("C", "c", false, true)), $("#s").value), () => ($("#s").lastChild.remove(), $("#s").value),
    () => $("#s").options[1].text, () => $("#s").options[1].label, () => $("#s").options[1].defaultSelected,
    () => ($("#m").options[1].selected = true, $("#m").selectedOptions.length), () => ($("#m").value = "b", $("#m").selectedOptions.length),
    () => ($("#t").defaultValue = "new", $("#t").value), () => ($("#t").value = "a\\r\\nb", $("#t").value.length),
    () => ($("#i").defaultValue = "abcd", $("#i").value), () => ($("#i").value = "xy", $("#i").selectionStart),
    () => ($("#i").setRangeText("-", 1, 1, "end"), [$("#i").value, $("#i").selectionEnd]), () => ($("#i").select(), document.activeElement.id),
    () => $("#n").selectionStart, () => $("#c").value, () => ($("#c").defaultChecked = true, $("#c").checked),
    () => $("#l").control.id, () => $("#b").type, () => $("#far").form.id, () => $("#f").elements.length, () => $("#set").elements.length,
    () => $("#f").method, () => $("#f").enctype, () => ($("#o").value = "y", $("#f").reset(), $("#o").value),
    () => { let count = 0; $("#more").addEventListener("toggle", () => count++); $("#more").open = true; return count; },
  ]) attempt(() => log(String(read).slice(6, 70), "->", JSON.stringify(read())))`),
);
gives(
  "a control named submit hides the form's method",
  `<form id=a><input name=submit></form><form id=b></form>`,
  (page) => page.evaluate(`["#a", "#b"].map((form) => typeof $(form).submit)`),
  ["object", "function"],
);
gives(
  "a slider keeps the value that its old limit allowed",
  `<input type=range>`,
  (page) => page.evaluate(`$("input").value = 500; $("input").max = 1000; $("input").value`),
  "100",
);
gives(
  "the prototype's reset works where a control hides the form's",
  `<form><input name=reset value=old></form>`,
  (page) =>
    page.evaluate(
      `$("input").value = "new"; HTMLFormElement.prototype.reset.call($("form")); $("input").value`,
    ),
  "old",
);
gives(
  "the selected options follow the selected index",
  `<select><option selected>a</option><option>b</option></select>`,
  (page) =>
    page.evaluate(
      `[0, 1].map((index) => (($("select").selectedIndex = index), $("select").selectedOptions[0].value))`,
    ),
  ["a", "b"],
);

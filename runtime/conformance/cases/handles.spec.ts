import { expect } from "@playwright/test";
import { briefly, passes } from "./case";

passes("a handle holds a value of the page", "<p>x</p>", async (page) => {
  const handle = await page.evaluateHandle(() => ({ list: [1], p: document.querySelector("p") }));
  await handle.evaluate(({ list }, item) => list.push(item), 2);
  expect(await (await handle.getProperty("list")).jsonValue()).toEqual([1, 2]);
  expect(await page.evaluate(({ inner }) => inner.list.length, { inner: handle })).toBe(2);
  expect(handle.asElement()).toBeNull();
  expect(await (await handle.getProperties()).get("p")?.asElement()?.textContent()).toBe("x");
  await handle.dispose();
  await expect(page.evaluate((gone) => gone, handle)).rejects.toThrow();
});

passes("values arrive in the page's realm", "<p>x</p>", async (page) => {
  const isOwn = await page.evaluate(
    (given) => [given instanceof Array, given[0] instanceof Date, given[1].constructor === Object],
    [new Date(), {}],
  );
  expect(isOwn).toEqual([true, true, true]);
  expect(await page.$$eval("p", (all) => all instanceof Array)).toBe(true);
  await page.$eval("p", (p) => void Object.assign(p, { data: { a: [1] } }));
  await expect(page.locator("p")).toHaveJSProperty("data", { a: [1] });
});

passes(
  "an element handle stays with its element",
  "<ul><li>a</li><li>b</li></ul><li>c</li><select><option>x<option>y</select>",
  async (page) => {
    const list = (await page.$("ul"))!;
    expect(await list.$$eval("li", (items) => items.length)).toBe(2);
    const [first] = await list.$$("li");
    await expect(first.waitForElementState("hidden", briefly)).rejects.toThrow("Timeout 300ms");
    await first.evaluate((item) => item.remove());
    await first.waitForElementState("hidden");
    expect(await first.textContent()).toBe("a");
    await expect(first.click()).rejects.toThrow("not attached");
    const options = await page.locator("option").elementHandles();
    expect(await page.selectOption("select", options[1])).toEqual(["y"]);
  },
);

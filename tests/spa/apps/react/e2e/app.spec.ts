import { readFile } from "node:fs/promises";

import { test } from "@pages/notes";
import { expect, type Page } from "@playwright/test";

test.describe("loading", () => {
  test("uses the app's mode, variables and constants", async ({ page, notes }) => {
    await expect(notes.heading).toHaveText("Hello");
    await expect(page).toHaveTitle("Notes");
    await page.goto("/about");
    await expect(notes.heading).toHaveText("About nightly in e2e");
  });

  test("a reload keeps storage", async ({ page, notes }) => {
    await notes.add("milk");
    await page.reload();
    await expect(notes.items).toHaveCount(1);
  });

  test("a reload drops module state, globals and patches", async ({ page, notes }) => {
    await notes.add("milk");
    await page.evaluate(() => {
      localStorage.clear();
      Object.assign(window, { left: 1 });
      Object.assign(Element.prototype, { left: 1 });
    });
    await page.reload();
    await expect(notes.heading).toBeVisible();
    await expect(notes.items).toHaveCount(0);
    expect(await page.evaluate(() => ["left" in window, "left" in document.body])).toEqual([
      false,
      false,
    ]);
  });

  test("init scripts run first, on each load", async ({ page }) => {
    await page.addInitScript((step) => {
      sessionStorage.loads = Number(sessionStorage.loads ?? 0) + step;
      Object.assign(window, { injected: sessionStorage.loads });
    }, 2);
    await page.goto("/");
    await page.reload();
    expect(await page.evaluate("window.bootedWith")).toBe("4");
  });

  test("uncaught errors become pageerror", async ({ page }) => {
    await page.goto("/sync");
    const [error] = await Promise.all([
      page.waitForEvent("pageerror"),
      page.getByText("Crash").click(),
    ]);
    expect(error.message).toBe("boom");
  });
});

test.describe("navigation", () => {
  test("history moves within a document", async ({ page, notes }) => {
    await page.evaluate("window.marker = 1");
    await page.getByText("About").click();
    await expect(page).toHaveURL("/about");
    await page.goBack();
    await expect(notes.heading).toHaveText("Hello");
    await page.goForward();
    expect(await page.evaluate("[window.marker, history.state]")).toEqual([1, { from: "/" }]);
  });

  test("a plain link loads a new document", async ({ page, notes }) => {
    await page.evaluate("window.marker = 1");
    await page.getByRole("link", { name: "Sync page" }).click();
    await expect(page.getByRole("status")).toHaveText("idle");
    expect(await page.evaluate("window.marker")).toBeUndefined();
    await page.goBack();
    await expect(notes.heading).toHaveText("Hello");
  });

  test("forms and location navigate", async ({ page, notes }) => {
    await page.getByLabel("Search").fill("a b");
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL("/about?q=a+b");
    await expect(notes.heading).toContainText("About");
    await page.evaluate(() => void setTimeout(() => (window.location.href = "/")));
    await expect(notes.heading).toHaveText("Hello");
  });

  test("a download has its name and content", async ({ page, notes }) => {
    await notes.add("milk");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("Export").click(),
    ]);
    expect(download.suggestedFilename()).toBe("notes.txt");
    expect(await readFile(await download.path(), "utf8")).toBe("milk");
  });
});

test.describe("styles", () => {
  test("layers, variables, links and hover decide visibility", async ({ page, notes }) => {
    await notes.add("milk");
    await expect(page.getByText("Layered")).toBeVisible();
    await expect(page.getByText("Hidden by a")).toHaveCount(2);
    await expect(page.getByText("Hidden by a link")).toBeHidden();
    await expect(page.getByText("Hidden by a variable")).toBeHidden();
    await expect(page.getByText("Delete")).toBeHidden();
    await notes.items.hover();
    await expect(page.getByText("Delete")).toBeVisible();
  });

  test("rules that a script inserts count", async ({ page, notes }) => {
    await expect(notes.heading).toBeVisible();
    await page.evaluate(() => {
      const { sheet } = document.head.appendChild(document.createElement("style"));
      sheet!.insertRule("@media(min-width:100px){h1{display:none}}");
    });
    await expect(page.locator("h1")).toBeHidden();
  });

  test.describe("on a phone", () => {
    test.use({ viewport: { width: 400, height: 700 }, locale: "de-DE", timezoneId: "Asia/Tokyo" });

    test("media queries follow the device", async ({ page }) => {
      await page.goto("/");
      await expect(page.getByText("Menu")).toBeVisible();
      await expect(page.getByRole("navigation")).toBeHidden();
      await page.emulateMedia({ colorScheme: "dark" });
      await expect(page.getByText("Menu")).toBeHidden();
      await page.setViewportSize({ width: 768, height: 700 });
      await expect(page.getByRole("navigation")).toBeVisible();
      const queries = [
        "(max-width: 767.9px)",
        "not print",
        "(400px < width <= 48em)",
        "(min-width: calc(48em + 1px))",
      ];
      const results = await page.evaluate(
        (all) => all.map((query) => matchMedia(query).matches),
        queries,
      );
      expect(results).toEqual([false, true, true, false]);
    });

    test("locale and time zone apply", async ({ page }) => {
      await page.goto("/");
      expect(await page.evaluate(() => [(1.5).toLocaleString(), new Date(0).getHours()])).toEqual([
        "1,5",
        9,
      ]);
    });
  });
});

test.describe("network", () => {
  test("a route sees the request and answers it", async ({ page }) => {
    await page.route("**/api/*", (route) =>
      route.fulfill({ status: 201, json: { message: "stored" } }),
    );
    await page.goto("/sync");
    const waiting = Promise.all([page.waitForRequest("/api/sync"), page.waitForResponse(/sync/)]);
    await page.getByRole("button", { name: "Sync" }).click();
    const [request, response] = await waiting;
    expect(request.postDataJSON()).toEqual({ notes: [] });
    expect(request.headers()["x-client"]).toBe("notes");
    expect(await response.json()).toEqual({ message: "stored" });
    await expect(page.getByRole("status")).toHaveText("201 stored");
  });

  test("routes are asked newest first, then the context's", async ({ page, context }) => {
    await context.route("**/api/sync", (route) => route.fulfill({ json: { message: "context" } }));
    await page.route("**/api/sync", (route) => route.abort(), { times: 1 });
    await page.route("**/api/sync", (route) => route.fallback());
    await page.goto("/sync");
    for (const result of ["offline", "200 context"]) {
      await page.getByRole("button", { name: "Sync" }).click();
      await expect(page.getByRole("status")).toHaveText(result);
    }
  });

  test("XMLHttpRequest reaches public files, which a route can change", async ({ page }) => {
    await page.route("**/release.json", async (route) => {
      const response = await route.fetch();
      await route.fulfill({
        response,
        json: { release: `${(await response.json()).release}-patched` },
      });
    });
    await page.goto("/sync");
    await page.getByText("Check release").click();
    await expect(page.getByRole("status")).toHaveText("release 1.0-patched");
  });

  test("a missing image sends its error event", async ({ page }) => {
    await page.route("**/avatar.png", (route) => route.fulfill({ status: 404 }));
    await page.goto("/sync");
    await expect(page.getByText("No avatar")).toBeVisible();
  });

  test("cookies are shared by the test, the page and its requests", async ({
    page,
    context,
    baseURL,
  }) => {
    await context.addCookies([{ name: "session", value: "1", url: baseURL, httpOnly: true }]);
    await page.route("**/api/sync", async (route) => {
      await route.fulfill({ json: { message: await route.request().headerValue("cookie") } });
    });
    await page.goto("/sync");
    expect(await page.evaluate(() => ((document.cookie = "theme=dark"), document.cookie))).toBe(
      "theme=dark",
    );
    await page.getByRole("button", { name: "Sync" }).click();
    await expect(page.getByRole("status")).toHaveText("200 session=1; theme=dark");
  });
});

test.describe("time", () => {
  test("a toast stays for its three seconds", async ({ page, notes }) => {
    await notes.add("milk");
    await page.waitForTimeout(500);
    expect(await page.getByRole("status").count()).toBe(1);
    await expect(page.getByRole("status")).toBeHidden();
  });

  test("time is not skipped past real work", async ({ page, notes }) => {
    await page.evaluate(async () => {
      const salt = new Uint8Array(8);
      const key = await crypto.subtle.importKey("raw", salt, "PBKDF2", false, ["deriveBits"]);
      const method = { name: "PBKDF2", hash: "SHA-256", salt, iterations: 2e6 };
      void crypto.subtle
        .deriveBits(method, key, 256)
        .then(() => document.querySelector("h1")!.append("!"));
    });
    await expect(notes.heading).toHaveText("Hello!", { timeout: 20_000 });
  });

  test("a paused clock moves only when told", async ({ page, notes }) => {
    await page.clock.install({ time: new Date("2030-01-01T08:00:00Z") });
    await page.reload();
    await expect(notes.heading).toBeVisible();
    await page.clock.pauseAt(new Date("2030-01-02T08:00:00Z"));
    await notes.add("milk");
    await page.clock.runFor(2999);
    await expect(page.getByRole("status")).toHaveText("Saved on 2030-01-02");
    await page.clock.fastForward(2);
    await expect(page.getByRole("status")).toBeHidden();
  });

  test("a fixed time outlasts a load", async ({ page }) => {
    await page.clock.setFixedTime(1234);
    await page.goto("/");
    expect(await page.evaluate(() => [Date.now(), +new Date()])).toEqual([1234, 1234]);
  });
});

test.describe.serial("one page for a group", () => {
  let page: Page;
  test.beforeAll(async ({ browser }) => {
    page = await browser.newPage();
  });
  test.afterAll(() => page.close());

  test("opens", async () => {
    await page.goto("/about");
    await expect(page).toHaveURL("/about");
  });

  test("is still there beside another context", async ({ notes }) => {
    await notes.add("milk");
    await expect(page.getByRole("heading")).toContainText("About");
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
    await expect(notes.items).toHaveCount(1);
  });
});

test("stays in Playwright", async ({ notes }) => {
  expect((await notes.heading.boundingBox())?.width).toBeGreaterThan(0);
});

const { expect } = require("@playwright/test");
const { test } = require("../fixtures");

const writes = {
  "the page @seam": ({ page }) => page.getByRole("button", { name: "Save" }).click(),
  request: ({ request }) => request.post("/"),
  fetch: ({ baseURL }) => fetch(baseURL, { method: "DELETE" }),
  "a WebSocket": ({ page }) =>
    page.evaluate(async () => {
      const socket = new WebSocket(`ws://${location.host}`);
      await new Promise((resolve) => (socket.onopen = resolve));
      socket.send("save");
    }),
};

for (const [name, write] of Object.entries(writes)) {
  test(`writes by ${name}`, async ({ page, request, baseURL, engine }) => {
    await write({ page, request, baseURL });
    await page.title();
    expect(engine).toBe("browser");
  });
}

test.describe("with a retry", () => {
  test.describe.configure({ retries: 1 });
  test("writes and fails on both", async ({ request }) => {
    await request.post("/");
    expect(1).toBe(2);
  });
});

import { test } from "../cases/site";

for (const directive of ["sandbox", "require-trusted-types-for"])
  test(`fails with directive ${directive}: a policy that the emulator lacks`, ({ site }) =>
    site.serve({ "/": { body: "<p>a", headers: { "content-security-policy": directive } } }));

test("fails with A document in <object>: a page as a plug-in", ({ site }) =>
  site.serve({ "/": "<object data=inner></object>", "/inner": "<p>a" }));

test("fails with its entry threw: a classic script that leaves the page empty", ({ site }) =>
  site.serve({ "/": "<div id=app></div><script src=a.js></script>", "/a.js": "missing()" }));

test("fails with cut short: decoding half an image", async ({ page, site }) => {
  await site.serve({
    "/": "<img src=data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAAB>",
  });
  await page.$eval("img", (image) => image.decode());
});

test("fails with another origin: a permission given before the page", async ({ page, site }) => {
  await page.context().grantPermissions(["geolocation"], { origin: site.other });
  await site.serve({ "/": "<p>a" });
  await page.evaluate("navigator.permissions.query({ name: 'geolocation' })");
});

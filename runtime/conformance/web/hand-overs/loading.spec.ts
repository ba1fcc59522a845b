import { test } from "../cases/site";

for (const directive of ["sandbox", "require-trusted-types-for"])
  test(`fails with directive ${directive}: a policy that the emulator lacks`, ({ site }) =>
    site.serve({ "/": { body: "<p>a", headers: { "content-security-policy": directive } } }));

test("fails with A document in <object>: a page as a plug-in", ({ site }) =>
  site.serve({ "/": "<object data=inner></object>", "/inner": "<p>a" }));

test("fails with its entry threw: a classic script that leaves the page empty", ({ site }) =>
  site.serve({ "/": "<div id=app></div><script src=a.js></script>", "/a.js": "missing()" }));

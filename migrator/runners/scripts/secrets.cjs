// Tells `migrate` of the secrets that only a running test sees, so that it can mask them wherever they
// recur. Each is a name and a value; migrator/masking/detection.py decides what is secret in it.
const diagnostics = require("node:diagnostics_channel");
const fs = require("node:fs");

/** @type {{events: string, inherited: string[]}} */
const job = JSON.parse(fs.readFileSync(String(process.env.MIGRATE_JOB), "utf8"));
const { appendFileSync } = fs;

const PASSWORD_FIELDS = "input[type=password i], input[autocomplete*=password i]";
const MAY_BE_SECRET = /auth|cookie|key|token|secret|pass|pwd|jwt|session|credential|^storageState$/i;
const inherited = new Set(job.inherited);
const told = new Set();

/** @param {Iterable<[string, unknown]>} pairs */
function tell(pairs) {
  for (const [name, values] of pairs) {
    for (const value of MAY_BE_SECRET.test(name) ? [values].flat() : []) {
      const line = value && JSON.stringify({ type: "secret", name, value: String(value) });
      if (line && !told.has(line)) appendFileSync(job.events, `${line}\n`);
      told.add(line);
    }
  }
}

/** Those that a config or a set-up has added. `migrate` knows the others. */
function tellOfVariables() {
  tell(Object.entries(process.env).filter(([name]) => !inherited.has(name)));
}

/** @param {any} options Of a browser context. */
function tellOfOptions({ storageState, extraHTTPHeaders, httpCredentials, proxy } = {}) {
  const headers = Array.isArray(extraHTTPHeaders)
    ? extraHTTPHeaders.map(({ name, value }) => [name, value])
    : Object.entries(extraHTTPHeaders ?? {});
  const isSaved = typeof storageState === "string" && fs.existsSync(storageState);
  tell([
    .../** @type {[string, string][]} */ (headers),
    ["storageState", isSaved ? fs.readFileSync(storageState, "utf8") : JSON.stringify(storageState)],
    ["password", [httpCredentials?.password, proxy?.password]],
  ]);
}

/**
 * Playwright runs this in the page, so it stands alone.
 * @param {any[]} fields
 * @returns {[string, string][]}
 */
function secretsInPage(fields) {
  /** @type {[string, string][]} */
  const found = fields.map((field) => ["password", field.value]);
  try {
    const { document, localStorage, sessionStorage } = /** @type {any} */ (globalThis).window;
    found.push(["cookie", document.cookie]);
    for (const storage of [localStorage, sessionStorage])
      for (let at = 0; at < storage.length; at++) found.push([storage.key(at), storage.getItem(storage.key(at))]);
  } catch {
    // A blank page has no storage.
  }
  return found;
}

/** Playwright's `request`, the emulator and the test's own calls all go through one of these. */
function watchRequests() {
  /** @type {(list: unknown[]) => [string, unknown][]} */
  const paired = (list) => list.flatMap((name, at) => (at % 2 ? [] : [[String(name), list[at + 1]]]));
  /** @type {Record<string, (message: any) => [string, unknown][]>} */
  const headersOf = {
    "http.client.request.start": ({ request }) => Object.entries(request.getHeaders()),
    "http.client.response.finish": ({ response }) => Object.entries(response.headers),
    "undici:request:create": ({ request: { headers } }) =>
      paired(Array.isArray(headers) ? headers : String(headers).split(/: |\r\n/)),
    "undici:request:headers": ({ response }) => paired(response.headers),
  };
  for (const [channel, headers] of Object.entries(headersOf))
    diagnostics.subscribe(channel, (message) => tell(headers(message)));
}

module.exports = { PASSWORD_FIELDS, secretsInPage, tell, tellOfOptions, tellOfVariables, watchRequests };

// Tells `migrate` of the secrets that only a running test sees, so that it can mask them wherever they
// recur. Each is a name and a value; migrator/project/masking/detection.py decides what is secret in it.
const { ChildProcess } = require("node:child_process");
const diagnostics = require("node:diagnostics_channel");
const fs = require("node:fs");
const zlib = require("node:zlib");

/** @type {{events: string, inherited: string[]}} */
const job = JSON.parse(fs.readFileSync(String(process.env.MIGRATE_JOB), "utf8"));
const { appendFileSync } = fs;

const MAY_BE_SECRET = /auth|cookie|key|token|secret|pass|pwd|jwt|session|credential|^storageState$/i;
const LONGEST_BODY = 65_536;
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

/** Reports the variables that a config or a set-up has added. `migrate` knows the others. */
function tellOfVariables(variables = Object.entries(process.env)) {
  tell(variables.filter(([name]) => !inherited.has(name)));
}

/** A `webServer` has variables of its own, and what it prints is shown when it fails. */
function watchProcesses() {
  const { spawn } = /** @type {any} */ (ChildProcess.prototype);
  Reflect.set(ChildProcess.prototype, "spawn", function (/** @type {{envPairs?: string[]}} */ options) {
    tellOfVariables(options.envPairs?.map((pair) => /** @type {[string, string]} */ (pair.split(/=(.*)/s, 2))));
    // @ts-expect-error `this` is the child.
    return spawn.call(this, options);
  });
}

/** A login's response contains its token. @param {string} json */
function tellOfBody(json) {
  const pairs = json.length > LONGEST_BODY ? [] : json.matchAll(/"([\w-]+)":\s*"([^"\\]+)"/g);
  tell(Array.from(pairs, ([, name, value]) => [/(token|secret|jwt|password|api_?key|session_?id)$/i.test(name) ? name : "", value]));
}

/** Copies what arrives, since a listener would start the stream before its reader is there. @param {any} response */
function watchBody(response) {
  if (!/json/.test(response.headers["content-type"])) return;
  const { push } = response;
  /** @type {Buffer[]} */
  const chunks = [];
  let size = 0;
  response.push = (/** @type {Buffer | null} */ chunk, /** @type {unknown[]} */ ...rest) => {
    if (!chunk) tellOfBody(decoded(Buffer.concat(chunks), response.headers["content-encoding"]));
    else if ((size += chunk.length) <= LONGEST_BODY) chunks.push(Buffer.from(chunk));
    return push.call(response, chunk, ...rest);
  };
}

/** @type {(body: Buffer, encoding?: string) => string} */
function decoded(body, encoding) {
  const unpack = encoding === "br" ? zlib.brotliDecompressSync : zlib.unzipSync;
  try {
    return String(encoding ? unpack(body, { maxOutputLength: LONGEST_BODY }) : body);
  } catch {
    return ""; // Too long to be a login's answer.
  }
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
 * Playwright runs this in the page, so it must be self-contained.
 * @param {any[]} inputs
 * @returns {[string, string][]}
 */
function secretsInPage(inputs) {
  const fields = inputs.filter((input) => /password/i.test(input.type + input.getAttribute("autocomplete")));
  /** @type {[string, string][]} */
  const found = [];
  try {
    const { window } = /** @type {any} */ (globalThis);
    // Password fields that the tracer saw earlier, which "show password" may since have made plain text.
    const earlier = window.document[Symbol.for("migrate.passwordFields")] ?? [];
    for (const field of [...fields, ...earlier]) found.push(["password", field.value]);
    const { document, localStorage, sessionStorage } = window;
    found.push(["cookie", document.cookie]);
    for (const storage of [localStorage, sessionStorage])
      for (let at = 0; at < storage.length; at++) found.push([storage.key(at), storage.getItem(storage.key(at))]);
  } catch {
    // A blank page has no storage.
  }
  return found;
}

/** Playwright's `request`, the emulator and the test's own calls all go through one of these channels. */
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
  diagnostics.subscribe("http.client.response.finish", (/** @type {any} */ { response }) => watchBody(response));
}

/** Wraps the tracer for the emulator, to find the secrets in its events too. @param {any} tracer */
const listeningTo = (tracer) => ({
  ...tracer,
  event(/** @type {string} */ name, /** @type {any} */ value) {
    if (name === "context") tellOfOptions(value);
    if (name === "request") tell(Object.entries(value.headers()));
    tracer.event(name, value);
  },
});

module.exports = {
  listeningTo,
  secretsInPage,
  tell,
  tellOfBody,
  tellOfOptions,
  tellOfVariables,
  watchProcesses,
  watchRequests,
};

"""Each case is a copy of one small suite with one edit. One listing gives the fingerprints of them all."""

import json
import subprocess

import pytest
from web_apps import HERE, App

pytestmark = pytest.mark.slow

SPEC = """\
import { expect } from "@playwright/test";
import { greet } from "@helpers/greet";
import { shout } from "words";
import { unrelated } from "./other";
import { admin, test as check, wrapped } from "./fixtures";

const NAME = 'Ada';
const OTHER = 'Bob';

check.use({ 'locale': 'en-GB' });
check.beforeEach(async ({ page }) => { await page.goto('/start') });

check.describe('block', () => {
  check('subject', async ({ page }) => { await greet(page, NAME); expect(shout(`a`)).toMatch(/a/mi) });
  check('neighbour', async ({ page }) => { await page.fill('a', OTHER) });
});
check.describe(() => {
  check.beforeEach(() => 'inner hook');
  check('in a nameless block', () => 'nameless');
});
check.describe('with state', () => {
  process.env.STATE = 'filled';
  check('sets state', () => unrelated);
});
admin('of another kind', () => 'admin');
wrapped('wrapped subject', () => 'first' && ('body' && 0.50));
wrapped('wrapped neighbour', () => 'second body');
for (const size of [1, 2]) check(`size ${size}`, () => 'sized');
"""
COMMON_JS = """\
const { test } = require("@playwright/test");
const { one } = require("./numbers.cjs");

configure(test, { mode: "plain" });
function configure(test, options) { test.beforeEach(() => options); }

test("required subject", () => one);
test("required neighbour", () => 2);
"""
FILES = {
    "tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@helpers/*": ["lib/*"]}}}',
    "e2e/a.spec.ts": SPEC,
    "e2e/b.spec.cjs": COMMON_JS,
    "e2e/numbers.cjs": "exports.one = 1;\nexports.two = 2;\n",
    "e2e/fixtures.ts": """\
import { test as base } from "@playwright/test";
import { start } from "../src/server";
import { mock } from "./mock-api";

export const test = base.extend({ url: ({}, use) => use([start(), mock()]) });
export const admin = test.extend({ role: "admin" });
export function wrapped(title, body) { test(title, async () => { await body("wrapper"); }); }
""",
    "e2e/mock-api.ts": 'import http from "http";\nexport const mock = () => http.createServer("mocked");\n',
    "src/server.ts": """\
import http from "node:http";
import { page } from "./page";
export const start = () => http.createServer((_, response) => response.end(page + "served"));
""",
    "src/page.ts": 'export const page = "<h1>";\n',
    "lib/greet.ts": """\
import data from "./data.json";
import { login } from "./login";
export const greet = (page, name) => [data, "hi", login, String.raw`.`];
""",
    "lib/login.ts": """\
import http from "node:http";
export const callback = () => http.createServer();
export const login = (page) => page.goto("/login");
""",
    "e2e/other.ts": "globalThis.limit = 1;\nexport const unrelated = 0;\n",
    "packages/words/index.mjs": 'export const shout = (text) => text + "!";\n',
    "lib/data.json": '{"rows": 1}\n',
    "packages/words/package.json": '{"exports": {"import": "./index.mjs", "require": "./index.js"}}',
    "packages/words/index.js": 'exports.shout = (text) => text + "!";\n',
}
A, B = "e2e/a.spec.ts", "e2e/b.spec.cjs"
OF_A = {"block > subject", "wrapped subject"}
# The file, a text in it and its replacement, and the subjects that then count as changed.
EDITS = {
    "a comment": (A, "await greet", "/* first */ // greet\n await greet", set()),
    "lines above": (A, "const NAME", "\n\n\nconst NAME", set()),
    "a type": (
        A,
        "const NAME =",
        'import { type Page } from "@playwright/test";\nconst NAME: string =',
        set(),
    ),
    "another test": (A, "page.fill('a'", "page.fill('b'", set()),
    "another test's constant": (A, "Bob", "Eve", set()),
    "a test in a nameless block": (A, "'nameless'", "'edited'", set()),
    "another block's hook": (A, "inner hook", "edited", set()),
    "a test of another kind": (A, "'admin'", "'edited'", set()),
    "a loop of tests": (A, "[1, 2]", "[1, 2, 3]", set()),
    "a new test": (A, "admin('of", "check('new', () => {});\nadmin('of", set()),
    "the app's server": ("src/server.ts", "served", "edited", set()),
    "the app behind it": ("src/page.ts", "h1", "h2", set()),
    "a helper's comment": ("lib/greet.ts", "export", "/** Greets. */\nexport", set()),
    "one more required name": (B, "{ one }", "{ one, two }", set()),
    "the test": (A, "toMatch", "not.toMatch", {"block > subject"}),
    "its constant": (A, "Ada", "Eve", {"block > subject"}),
    "a hook": (A, "/start", "/other", OF_A),
    "test.use": (A, "en-GB", "de-DE", OF_A),
    "a fixture": ("e2e/fixtures.ts", "use([", "use([1, ", OF_A),
    "a server among the tests": ("e2e/mock-api.ts", "mocked", "edited", OF_A),
    "a helper behind an alias": ("lib/greet.ts", "hi", "edited", {"block > subject"}),
    "a helper's data": ("lib/data.json", "1", "2", {"block > subject"}),
    "a workspace package": ("packages/words/index.js", "!", "?", {"block > subject"}),
    "a wrapper function": ("e2e/fixtures.ts", '"wrapper"', '"edited"', OF_A),
    "a wrapped test": (A, "'body'", "'edited'", {"wrapped subject"}),
    "a required helper": ("e2e/numbers.cjs", "one = 1", "one = 3", {"required subject"}),
    "a raw string": ("lib/greet.ts", "`.`", "`\\.`", {"block > subject"}),
    "a helper that also serves": ("lib/login.ts", "/login", "/edited", {"block > subject"}),
    "a package's file for import": ("packages/words/index.mjs", "!", "?", {"block > subject"}),
    "state that another block sets": (A, "filled", "edited", OF_A),
    "a global that another test's import sets": ("e2e/other.ts", "= 1", "= 2", OF_A),
    "a call that adds a hook": (B, "plain", "edited", {"required subject"}),
}
FORMATTERS = {
    "prettier": ["prettier", "--write", "--print-width=30", "--use-tabs", "--no-semi", "."],
    "biome": ["biome", "format", "--write", "--line-width=40", "."],
}
SAVED_ON_WINDOWS = "CRLF and BOM"


def changed_from(files, name):
    if name == SAVED_ON_WINDOWS:
        mark = {path: "\ufeff" * (not path.endswith(("package.json", "tsconfig.json"))) for path in files}
        return {path: mark[path] + text.replace("\n", "\r\n") for path, text in files.items()}
    if name not in EDITS:
        return files
    path, old, new, _ = EDITS[name]
    assert files[path].count(old) == 1
    return files | {path: files[path].replace(old, new)}


@pytest.fixture(scope="module")
def fingerprints(tmp_path_factory):
    app, names = App(tmp_path_factory.mktemp("edits")), ["unedited", *EDITS, *FORMATTERS, SAVED_ON_WINDOWS]
    for number, name in enumerate(names):
        folder = app.root / str(number)
        app.write({f"{number}/{path}": text for path, text in changed_from(FILES, name).items()})
        (folder / "node_modules").mkdir()
        (folder / "node_modules/words").symlink_to("../packages/words")
        if name in FORMATTERS:
            program, *arguments = FORMATTERS[name]
            subprocess.run(
                [HERE.parents[1] / "node_modules/.bin" / program, *arguments], cwd=folder, check=True
            )
            assert (folder / A).read_text() != SPEC
    folders = json.dumps([{"name": str(at), "testDir": f"{at}/e2e"} for at in range(len(names))])
    app.write({"playwright.config.js": f"module.exports = {{ projects: {folders} }};"})
    found = {name: {} for name in names}
    for entry in app.listing():
        if entry.title.endswith("subject"):
            found[names[int(entry.project)]][entry.title] = entry.fingerprint
    return found


@pytest.mark.parametrize("name", [*EDITS, *FORMATTERS, SAVED_ON_WINDOWS])
def test_what_counts_as_a_change(fingerprints, name):
    before, after = fingerprints["unedited"], fingerprints[name]
    assert before.keys() == after.keys() and all(after.values())
    assert {title for title in before if before[title] != after[title]} == EDITS.get(name, [set()])[-1]


def test_a_fingerprint_is_the_same_in_every_release(fingerprints):
    """Or else an upgrade sends every team's tests back to the browser."""
    assert fingerprints["unedited"] == {
        "block > subject": "1048a9986d1faaf1",
        "wrapped subject": "97f3862a4acf2d90",
        "required subject": "16626f7d7d14cfb9",
    }

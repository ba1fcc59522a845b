import pytest

from migrator.codemod.planning.spec_trimming import cut, without_tests
from migrator.codemod.reader.specs import Reader
from migrator.codemod.syntax.edits import Edits
from migrator.project.checkout import Project

SPEC = """\
import fs from "fs";
import { expect } from "@playwright/test";
import { test, testWithConfig, Timeout } from "./helpers/test_helper";

const NEVER_USED = 1;
const configured = testWithConfig({});

// Only "a" reads files.
function read() {
  return fs.readFileSync("x");
}

// About a.
configured("a", async () => {
  expect(read()).toBe(Timeout.SHORT);
}); // Still about a.

test.describe("group", () => {
  const word = "b";
  test.beforeEach(() => {});

  test("b", () => console.log(word));

  test("c", () => {});
});

for (const n of [1, 2]) {
  test(`loop ${n}`, () => {});
}
"""


def removed(root, titles, text=SPEC):
    (root / "e2e-tests/case.spec.ts").write_bytes(text.encode())
    return without_tests(Project.open(root), "e2e-tests/case.spec.ts", titles)


def test_a_test_takes_its_comments_and_what_only_it_used(corpus_root):
    assert (
        removed(corpus_root, {"a", "group > b", "loop 1", "loop 2"}).text
        == """\
import { test } from "./helpers/test_helper";

const NEVER_USED = 1;

test.describe("group", () => {
  test.beforeEach(() => {});

  test("c", () => {});
});
"""
    )


def test_an_emptied_block_goes_with_its_hooks(corpus_root):
    text = removed(corpus_root, {"group > b", "group > c"}).text

    assert text == SPEC[: SPEC.index("test.describe")] + SPEC[SPEC.index("for (const") :]


def test_the_tests_of_a_loop_go_only_together(corpus_root):
    removal = removed(corpus_root, {"loop 1"})

    assert (removal.text, removal.removed) == (SPEC, set())


def test_nothing_is_left_of_a_spec_without_tests(corpus_root):
    titles = {"a", "group > b", "group > c", "loop 1", "loop 2"}

    assert removed(corpus_root, titles, SPEC.replace("const NEVER_USED = 1;\n", "")).text is None
    assert removed(corpus_root, titles).text.strip() == "const NEVER_USED = 1;"


def test_the_byte_order_mark_and_each_line_ending_stay(corpus_root):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n").replace("NEVER_USED = 1;\r", "NEVER_USED = 1;")

    assert removed(corpus_root, {"a"}, saved(SPEC)).text == saved(removed(corpus_root, {"a"}).text)


HEAD = 'import fs from "fs"\nimport { test, expect } from "@playwright/test"\n'
GOES, STAYS = 'test("goes", () => {})', 'test("stays", () => { fs.x(expect) })'
HELPERS = {
    "hooks": 'import { test } from "@playwright/test"\ntest.beforeEach(() => {})\nexport const X = 1\n',
    "data": "export const Y = make()\n",
    "state": "let user\nexport function logIn() { user = 1 }\nexport function who() { return user }\n",
}


def without_goes(root, code):
    for name, text in HELPERS.items():
        (root / f"e2e-tests/{name}.ts").write_text(text)
    return removed(root, {"goes", "group > goes"}, HEAD + code + "\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("STAYS\nGOES\n;[1].forEach(f)", "STAYS\n;[1].forEach(f)"),
        ("STAYS\nGOES;\n[1].forEach(f)", "STAYS\n;\n[1].forEach(f)"),
        ("STAYS\n;[1].forEach(() => GOES)\nf()", "STAYS\nf()"),
        ("GOES, STAYS", "STAYS"),
        ("STAYS, GOES", "STAYS"),
        ("// Both.\nGOES; STAYS", "// Both.\n STAYS"),
        ("STAYS\nif (true) GOES; else test('dormant', f)", "STAYS\nif (true) {} else test('dormant', f)"),
        ("STAYS\ntrue ? GOES : test('dormant', f)", "STAYS\ntrue ? undefined : test('dormant', f)"),
        ("STAYS\n// test('old', () => {\n// })\nGOES", "STAYS\n// test('old', () => {\n// })"),
        ("STAYS\nif (true) { test.slow(); GOES }", "STAYS\nif (true) { test.slow();  }"),
        (
            "test.describe('group', () => { n = 1; GOES })\nSTAYS",
            "test.describe('group', () => { n = 1;  })\nSTAYS",
        ),
        ("test.describe('group', () => { const a = []; a.push(1); GOES })\nSTAYS", "STAYS"),
        (
            "test.describe.serial('group', () => { STAYS; GOES })",
            "test.describe.serial('group', () => { STAYS;  })",
        ),
        ("const s = new Server()\ntest('goes', () => s)\nSTAYS", "const s = new Server()\nSTAYS"),
        ("import { X } from './hooks'\ntest('goes', () => X)\nSTAYS", "import './hooks'\nSTAYS"),
        ("const { X } = require('./hooks')\ntest('goes', () => X)\nSTAYS", "require('./hooks')\nSTAYS"),
        ("import { Y } from './data'\ntest('goes', () => Y)\nSTAYS", "STAYS"),
    ],
)
def test_what_stays_means_what_it_did(corpus_root, before, after):
    before, after = (text.replace("GOES", GOES).replace("STAYS", STAYS) for text in (before, after))

    assert without_goes(corpus_root, before).text == f"{HEAD}{after}\n"


@pytest.mark.parametrize(
    "rest",
    [
        '// test("later", async () => {});',
        "/*\ntest.skip(`later`, f)\n*/",
        "// TODO: the refund is not tested.",
        'if (false) test("dormant", () => {})',
        'function more() { test("dormant", () => {}) }',
        'test.describe("empty", () => {})',
        'process.env.MODE = "slow"',
        "export const shared = 1",
    ],
)
def test_a_spec_stays_for_anything_of_its_authors(corpus_root, rest):
    removal = without_goes(corpus_root, f"{rest}\n\n{GOES}")

    assert rest in removal.text
    assert (removal.removed, removal.remains_at) == ({"goes"}, 3)


def test_a_commented_out_case_stays(corpus_root):
    table = 'const cases = [\n  "goes",\n  // "broken",\n]\n'

    assert table in without_goes(corpus_root, table + "for (const title of cases) test(title, () => {})").text


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (f"test.describe.configure({{ mode: 'serial' }})\n{GOES}\n{STAYS}", "serial"),
        ("let id\ntest('goes', () => { id = 1 })\ntest('stays', () => expect(id).toBe(1))", "`id`"),
        (
            "let page\ntest.beforeAll(async ({ browser }) => { page = await browser.newPage() })\n"
            "test('goes', () => page.goto('/'))\ntest('stays', () => expect(page).toHaveURL('/'))",
            "`page`",
        ),
        (
            "import { logIn, who } from './state'\ntest('goes', () => logIn())\ntest('stays', () => who())",
            "`user`",
        ),
        (
            "test('goes', () => { process.env.A = '1' })\ntest('stays', () => f(process.env.A))",
            "process.env.A",
        ),
        (
            f"let id\ntest.describe(() => {{ test.beforeAll(() => {{ id = 1 }}); {GOES} }})\n"
            "test('stays', () => f(id))",
            "`id`",
        ),
        (
            "let id\ntest('goes', () => { id = 1 })\n"
            f"test.describe(() => {{ test.beforeAll(() => f(id)); {STAYS} }})",
            "`id`",
        ),
        ("test('goes', () => fs.writeFileSync('a', ''))\ntest('stays', () => fs.readFileSync('a'))", "`a`"),
        (f"function both() {{ test.beforeEach(() => {{}}); {GOES} }}\nboth()\n{STAYS}", "declaration"),
        (f"let n = 0\ntest('goes', {{ tag: `@${{n++}}` }}, () => {{}})\n{STAYS}", "declaration"),
    ],
)
def test_a_test_stays_for_one_that_depends_on_it(corpus_root, code, reason):
    removal = without_goes(corpus_root, code)

    assert (removal.text, removal.removed) == (f"{HEAD}{code}\n", set())
    assert reason in removal.kept["goes"]


@pytest.mark.parametrize(
    "code",
    [
        "let n\ntest.beforeEach(() => { n = 0 })\ntest('goes', () => n++)\ntest('stays', () => f(n))",
        "let id: string\ntest.beforeAll(() => { id = f() })\n"
        "test('goes', () => f(id))\ntest('stays', () => f(id))",
        f"function group() {{ test.describe('group', () => {{ test.slow(); {GOES} }}) }}\ngroup()\n{STAYS}",
    ],
)
def test_state_that_no_test_hands_on_keeps_none(corpus_root, code):
    assert len(without_goes(corpus_root, code).removed) == 1


def test_a_copy_runs_the_statements_of_a_block_whose_tests_it_lacks(corpus_root):
    code = f"let n\ntest.describe.serial('group', () => {{\n  n = 1\n  {GOES}\n}})\n{STAYS}\n"
    (corpus_root / "e2e-tests/case.spec.ts").write_text(HEAD + code)
    reader = Reader(Project.open(corpus_root))
    spec = reader.read("e2e-tests/case.spec.ts")

    copy = cut(reader, spec, spec.tests[:1], Edits(spec.module.source))

    assert copy == HEAD + code.replace(".serial", ".skip").replace(f"  {GOES}\n", "")

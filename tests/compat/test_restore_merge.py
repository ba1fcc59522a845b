"""Statements of a migrated copy go back among those of its spec."""

from textwrap import dedent

import pytest

from migrator.codemod.restore.history import History
from migrator.codemod.restore.merge import Merger
from migrator.codemod.restore.statement_tree import Outliner, meanings
from migrator.codemod.syntax.tree import Source
from migrator.errors import InputError

OUTLINER = Outliner(lambda name: name)


def outline(code):
    return OUTLINER.outline(Source("a.spec.ts", dedent(code).lstrip()))


def merged(spec, copy, *earlier):
    ours, theirs = outline(spec), outline(copy)
    shared = {test.path for test in ours.tests()} & {test.path for test in theirs.tests()}
    history = History([ours, *map(outline, earlier)])
    return Merger("a.migrated.ts", OUTLINER, history, frozenset(shared)).merged(ours, theirs).code()


def test_without_history_names_come_first_and_tests_last():
    spec = """
        import { test } from "p"
        const { a, c } = data

        test("stays", () => a + c)
    """
    copy = """
        import { expect, test, type Page } from "p";
        import fs from "node:fs";
        const { b, c } = data;
        // Reads it.
        function read(page: Page) { return fs; }

        [b].forEach((n) => { test(n, () => read(c)); }); // each
    """
    assert merged(spec, copy) == dedent("""\
        import { test, expect, type Page } from "p"
        import fs from "node:fs";
        const { a, c, b } = data
        // Reads it.
        function read(page: Page) { return fs; }

        test("stays", () => a + c)

        ;[b].forEach((n) => { test(n, () => read(c)); }); // each
    """)


def test_two_loops_over_one_list_stay_two():
    first, second = (f"for (const n of all) {{\n  test(`{name} ${{n}}`, () => {{}});\n}}\n" for name in "ab")
    assert merged(second, first, f"{first}\n{second}") == f"{first}\n{second}"


def test_a_hook_or_helper_that_differs_keeps_to_its_own_tests():
    spec = """
        import { test } from "p";
        const user = "ann";
        test.beforeEach(open);
        test.use({ locale: "de" });
        test("stays", () => user);
    """
    copy = """
        import { test } from "./fixtures";
        const user = "bob";
        const greet = () => user;
        test("moved", () => greet());
    """
    assert merged(spec, copy) == dedent("""\
        import { test } from "p";
        import { test as test2 } from "./fixtures";
        const user = "ann";

        test.describe(() => {
          test.beforeEach(open);
          test.use({ locale: "de" });
          test("stays", () => user);
        });

        test.describe(() => {
          const test = test2;
          const user = "bob";
          const greet = () => user;
          test("moved", () => greet());
        });
    """)


def test_a_name_that_the_spec_would_hide_is_refused():
    spec = 'test.describe("d", () => {\n const user = 1;\n test("a", () => user);\n});'
    copy = 'const user = 2;\ntest.describe("d", () => {\n test("b", () => user);\n});'
    with pytest.raises(InputError, match=r"a\.migrated\.ts:3: `user` means something else"):
        merged(spec, copy)


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (
            'test("t", (x) => f({ a: "b" }, n))',
            "test.only('t', x => /* c */ (f({\n'a': 'b',\n}, n,)));",
            True,
        ),
        ("const unused = 1", "const unused = 2", True),
        ('"b"', '"b "', False),
        ("const m = (1 + 2) * 3", "const m = 1 + 2 * 3", False),
        ("`a ${m}`", "`a  ${m}`", False),
        ("open()", "open(1)", False),
        ("describe(", "describe.serial(", False),
        ("[1]", "[1, 2]", False),
    ],
)
def test_only_what_a_test_runs_makes_its_copies_differ(old, new, is_same):
    code = """
        const unused = 1; const m = (1 + 2) * 3; const n = `a ${m}`; const all = [1];
        test.beforeEach(() => open());
        test.describe("d", () => { for (const k of all) { test("t", (x) => f({ a: "b" }, n)) } });
    """
    assert old in code
    ((_, before),), ((_, after),) = meanings(outline(code)), meanings(outline(code.replace(old, new)))
    assert (before == after) == is_same

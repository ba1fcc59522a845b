from migrator.planning.removal import without_tests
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
    assert removed(corpus_root, {"a", "group > b", "group > c", "loop 1", "loop 2"}).text is None


def test_the_byte_order_mark_and_each_line_ending_stay(corpus_root):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n").replace("NEVER_USED = 1;\r", "NEVER_USED = 1;")

    assert removed(corpus_root, {"a"}, saved(SPEC)).text == saved(removed(corpus_root, {"a"}).text)

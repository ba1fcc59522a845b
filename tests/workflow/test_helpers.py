"""Node tests get the helpers that they use, and no run takes one from a test that needs it."""

import shutil

import pytest
from workflow_support import put, read, report, tree

from migrator.codemod.output.stamp import identity

SUPPORT = "src/testing/migrated"
OUTPUTS = "src/ipc/handlers/__tests__"


def spec(*bodies):
    head = 'import { expect } from "@playwright/test";\nimport { test } from "./helpers/test_helper";\n'
    start = 'await po.setUp(); await po.sendPrompt("tc=basic");'
    tests = (
        f'test("case {n}", async ({{ po }}) => {{ {start} {body} }});\n' for n, body in enumerate(bodies)
    )
    return head + "".join(tests)


PLAIN = spec("expect(1 + 1).toBe(2);")
STEPS = spec('await test.step("a", async () => { expect("ab").toContain("a"); });')


def helpers(root):
    return b"".join(text for path, text in tree(root).items() if path.startswith(SUPPORT)).decode()


def test_a_plain_test_gets_no_matcher_and_no_package(corpus_root):
    report(put(corpus_root, {"e2e-tests/a.spec.ts": PLAIN}), "e2e-tests")
    code = helpers(corpus_root)
    assert "function startApp" in code
    for unused in ("undoTurn", "attachFiles", "MEDIA_TYPES", "matchers/", "playwright-migrate-runtime"):
        assert unused not in code


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ('expect("a").toContain("a"); expect([]).toEqual([]);', "matchStrictly({ toContain, toEqual });"),
        ('const toMatch = "a"; expect("a").toMatch(toMatch);', "matchStrictly({ toMatch: toMatch_ });"),
        ("expect([1]).toEqual([expect.any(Number)]);", "matchLikePlaywright();"),
        ("await expect(async () => 1).resolves.toBe(1);", "matchLikePlaywright();"),
        ('expect(1).toBeTruthy("why");', "matchLikePlaywright();"),
    ],
)
def test_a_file_gets_the_strict_matchers_that_it_uses(plan_spec, body, line):
    assert f"\n{line}\n" in plan_spec(spec(body)).files[0].content


def test_helpers_come_and_go_with_their_tests(corpus_root):
    root = put(corpus_root, {"e2e-tests/a.spec.ts": PLAIN, "e2e-tests/b.spec.ts": STEPS})
    report(root, "e2e-tests/a.spec.ts")
    alone, index = helpers(root), read(root, f"{SUPPORT}/chat_support.ts")
    report(root, "e2e-tests/b.spec.ts")
    assert "function toContain" in helpers(root) and "function toEqual" not in helpers(root)
    assert identity(read(root, f"{SUPPORT}/chat_support.ts")) == identity(index)
    report(root, "e2e-tests/a.spec.ts", "--check")
    report(put(root, {"e2e-tests/b.spec.ts": PLAIN}), "e2e-tests/b.spec.ts")
    assert helpers(root) == alone


@pytest.mark.parametrize("place", ["src/elsewhere/mine.test.ts", f"{OUTPUTS}/b.integration.test.ts"])
def test_a_test_that_the_team_has_moved_or_edited_keeps_its_helpers(corpus_root, place):
    root = put(corpus_root, {"e2e-tests/b.spec.ts": STEPS})
    report(root, "e2e-tests")
    shutil.move(put(root, {"src/elsewhere/a": ""}) / OUTPUTS / "b.integration.test.ts", root / place)
    put(root, {place: "// Ours.\r\n" + read(root, place), "e2e-tests/b.spec.ts": PLAIN})
    report(root, "e2e-tests", code=2 * place.startswith(OUTPUTS))
    assert "function step" in helpers(root) and "function toContain" in helpers(root)


def test_every_shard_writes_the_same_helpers(corpus_root):
    root = put(corpus_root, {"e2e-tests/a.spec.ts": PLAIN, "e2e-tests/b.spec.ts": STEPS})
    plans = (report(root, "e2e-tests", "--dry-run", "--shard", each) for each in ("1/1", "1/2", "2/2"))
    whole, *parts = ([file for file in plan["files"] if file["path"].startswith(SUPPORT)] for plan in plans)
    assert "function step" in "".join(file["content"] for file in whole)
    assert parts == [whole, whole]

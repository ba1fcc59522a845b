"""A spec that the team has already ported, under the name that our file would take."""

import pytest

PORT = "src/ipc/handlers/__tests__/case.integration.test.ts"
BODY = 'async ({ po }) => { await po.setUp(); await po.sendPrompt("tc=basic"); expect(1).toBe(NUMBER); }'
SPEC = f"""import {{ expect }} from "@playwright/test";
import {{ test }} from "./helpers/test_helper";
test("agent - cart adds an item", {BODY.replace("NUMBER", "1")});
test("cannot add twice", {BODY.replace("NUMBER", "2")});
"""


@pytest.mark.parametrize(
    ("port", "is_ported"),
    [
        ("it('Agent: cart adds an item', () => {});", True),
        ('describe("cart (hybrid)", () => { it.skipIf(a)(`adds an item`, () => {}); });', True),
        ('it("cart adds an item, and shows it", f);', True),
        ('describe("agent cart adds_an_item (integration)", () => it("works", f));', True),
        ('it("add twice", () => {});', False),
        ('it.todo("x", 1); describe.skip("a", () => it("agent - cart adds an item", f)); it("b", f);', False),
    ],
)
def test_only_the_tests_that_it_lacks_are_written(plan_spec, port, is_ported):
    plan = plan_spec(SPEC, files={PORT: port})
    first, second = plan.tests
    assert (first.status, second.status) == ("blocked" if is_ported else "migrated", "migrated")
    assert ("already-ported" in [gap.code for gap in first.gaps]) == is_ported
    assert ("adds an item" in plan.files[0].content) != is_ported
    assert any(PORT in notice for notice in plan.notices)

"""What the corpus cannot show of the rules for controls: the ledger, the checkout's part, and the proof."""

import pytest
from specs import blockers, one_test

from migrator.profiles.dyad.card_names import comparable_card

PROMPT = 'await po.sendPrompt("tc=done");\n'
DONE = {"e2e-tests/fixtures/done.md": "All done."}


def test_words_that_the_renderer_also_has_need_the_dom(plan_spec):
    spec = one_test(PROMPT + 'await expect(po.page.getByText("All done.")).toBeVisible();')
    [check] = plan_spec(spec, files=DONE).tests[0].assertions
    assert check.fidelity == "projected"
    assert "stored replies" in check.note
    banner = {"src/components/Banner.tsx": "export const Banner = () => <p>All done.</p>;"}
    assert blockers(plan_spec(spec, files=banner)) == ["needs-dom"]


def test_a_control_whose_channel_the_checkout_lacks_needs_the_dom(plan_spec):
    spec = one_test(PROMPT + 'await po.page.getByRole("button", { name: "Version 2" }).click();')
    assert blockers(plan_spec(spec, files=DONE)) == []
    assert blockers(plan_spec(spec, files={"src/ipc/types/channels.ts": ""})) == ["needs-dom"]


def test_a_test_that_only_reads_back_its_context_paths_is_not_migrated(plan_spec):
    spec = one_test("""await po.importApp("minimal");
const dialog = await po.openContextFilesPicker();
await dialog.addManualContextFile("a");
await expect(po.page.getByTestId("manual-context-files-remove-button")).toHaveCount(1);""")
    assert blockers(plan_spec(spec)) == ["reads-back"]


@pytest.mark.parametrize(
    ("baseline", "agrees"),
    [
        (r'- button "GREP \"a\" (2 matches)" [expanded]', True),
        ('- button /GREP "a" \\(\\d+ matches\\)/:\n  - img', True),
        (r'- button "GREP \"a\" (3 matches)"', False),
        ("- button /LOGS/", False),
        ("- button", False),
        ("- [", False),
        ("", False),
    ],
)
def test_a_cards_name_is_compared_with_its_baseline(baseline, agrees):
    expected, actual = comparable_card(baseline, 'GREP "a" (2 matches)')
    assert (expected == actual) is agrees

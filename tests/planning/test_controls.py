"""What the corpus cannot show of the rules for controls: the ledger, the checkout's part, and the proof."""

import pytest
from specs import blockers, one_test, output, squeezed

from migrator.rules.dyad.profile.card_names import comparable_card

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
    spec = one_test(PROMPT + OLD_VERSION)
    assert blockers(plan_spec(spec, files=DONE)) == []
    assert blockers(plan_spec(spec, files={"src/ipc/types/channels.ts": ""})) == ["needs-dom"] * 2


def test_controls_go_through_the_channels_that_the_checkout_has(plan_spec):
    spec = one_test(
        'await po.modelPicker.selectModel({ provider: "OpenAI", model: "GPT 5" });\n'
        f"{PROMPT}await po.chatActions.clickNewChat();\n{PROMPT}"
    )
    calls = [
        "awaitsetUpTestModel(harness);",
        'awaitselectModel(harness,"openai","GPT5");',
        "awaitexpectChatListed(harness,chat);",
    ]
    assert not any(call in squeezed(output(plan_spec(spec, files=DONE))) for call in calls)
    channels = '["create-custom-language-model-provider", "get-language-models-by-providers", "get-chats"];'
    code = squeezed(output(plan_spec(spec, files={"src/ipc/types/more.ts": channels})))
    assert [call for call in calls if call not in code] == []


def test_a_comment_goes_only_if_all_that_it_heads_is_dropped(plan_spec):
    spec = one_test(f"""{PROMPT}
// orphan above
await po.navigation.goToSettingsTab(); // orphan beside
await po.page.getByRole("button", {{ name: "Go Back" }}).click();
// heads a toggle
await po.navigation.goToSettingsTab();
await po.settings.toggleAutoApprove();
// orphan of one click
await po.page.getByRole("button", {{ name: "Go Back" }}).click();

// heads a prompt
{PROMPT}""")
    code = output(plan_spec(spec, files=DONE))
    assert ("orphan" in code, code.count("// heads a")) == (False, 2)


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


DELETE = """await po.page.getByTestId("title-bar-app-name-button").click();
await po.page.getByTestId("app-details-more-options-button").click();
await po.page.getByRole("button", { name: "Delete" }).click();
"""
CONFIRM = 'await po.page.getByRole("button", { name: "Delete App" }).click();\n'
CHECK = "expect(process.pid).toBeTruthy();\n"
ATTACH = 'await po.page.getByTestId("chat-context-file-input").setInputFiles("package.json");\n'
ADD = 'await (await po.openContextFilesPicker()).addManualContextFile("{}");\n'
OLD_VERSION = """await po.page.getByRole("button", { name: "Version 2" }).click();
await po.page.getByTestId("version-row-1").click();
"""


@pytest.mark.parametrize(
    ("steps", "moves"),
    [
        (DELETE + CONFIRM, True),
        (DELETE, False),
        (DELETE + CHECK + CONFIRM, False),
        (DELETE + "await po.navigation.goToAppsTab();", False),
        (OLD_VERSION, True),
        (OLD_VERSION + "await po.navigation.goToAppsTab();", False),
        (ATTACH + PROMPT, True),
        (ATTACH + PROMPT + PROMPT, False),
        (ATTACH + "await po.chatActions.clickNewChat();" + PROMPT, False),
        (ADD.format("a") + ADD.format("b"), True),
        (ADD.format("a") + ADD.format("a"), False),
        (ADD.format(" "), False),
    ],
)
def test_what_the_page_would_have_to_do_by_itself_needs_the_dom(plan_spec, steps, moves):
    assert (blockers(plan_spec(one_test(PROMPT + steps + CHECK), files=DONE)) == []) == moves


CARD = 'po.page.getByTestId("dyad-grep")'


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        (f'await expect({CARD}).toContainText("a");', ").header).toContain"),
        (f'await {CARD}.click(); await expect({CARD}).toContainText("a");', ").text).toContain"),
        ('await expect(po.page.getByText("All done.", { exact: true })).toBeVisible();', "{exact:true}"),
        ('await expect(po.page.getByText("All done.")).toBeHidden();', "{hidden:true}"),
    ],
)
def test_a_check_sees_no_more_than_the_page_shows(plan_spec, steps, code):
    assert code in squeezed(output(plan_spec(one_test(PROMPT + steps), files=DONE)))

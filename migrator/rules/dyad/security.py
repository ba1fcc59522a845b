"""The security panel."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.syntax.literals import literal
from migrator.rules.dyad.chat_state import HANDLERS, chat_helper, flow_of, idle_chat
from migrator.rules.dyad.locators import Locator
from migrator.rules.dyad.screens import Control, acts


def _save_rules(site: Site, _: Locator) -> Outcome:
    flow = flow_of(site)
    if flow.typed is None or flow.names_chat:
        return NEEDS_DOM
    return acts(site, "saveSecurityRules", literal(flow.typed), screen="security", typed=None)


CONTROLS = [
    Control("security", "button:Edit Security Rules", "security-rules"),
    # The field has no label, so it is found by its placeholder.
    Control("security-rules", r"textbox:# SECURITY_RULES.md\n\n"),
    Control("security-rules", "button:Save", _save_rules, "edit-app-file"),
]


@rule(
    "security-review",
    calls=["po.previewPanel.selectPreviewMode", "po.securityReview.clickRunSecurityReview"],
    positional=1,
)
def security_review(site: Site) -> Outcome:
    """On the security panel, a review is a turn in a new chat. The other panels need the DOM.

    Before:
        await po.sendPrompt("hi");
        await po.previewPanel.selectPreviewMode("security");
        await po.securityReview.clickRunSecurityReview();

    After:
        chat = await runSecurityReview(harness);
    """
    flow = flow_of(site)
    if obstacle := idle_chat(flow):
        return obstacle
    if site.call.member == "selectPreviewMode":
        return (
            Rewrite("", state=replace(flow, screen="security")) if site.value(0) == "security" else NEEDS_DOM
        )
    if flow.screen != "security":
        return NEEDS_DOM
    code = f"{site.name('chat')} = await {chat_helper(site, 'runSecurityReview')}"
    state = replace(flow, names_chat=True, has_other_dumps=True, has_turns=True, replies=())
    return Rewrite(code, state=state, workarounds=(HANDLERS,))

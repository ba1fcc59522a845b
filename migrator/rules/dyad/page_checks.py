"""Checks on the page that only read a result which the main process stores."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.rules.dyad import app_details, attachments, context_picker, replies, settings, versions
from migrator.rules.dyad.chat_state import flow_of
from migrator.rules.dyad.controls import control_at
from migrator.rules.dyad.locators import Locator, locator_of
from migrator.rules.dyad.screens import PageCheck, expects_shown, projected

_MATCHERS = (
    "toBeChecked",
    "toBeHidden",
    "toBeVisible",
    "toContainText",
    "toHaveCount",
    "toMatchAriaSnapshot",
)
_APPEARS = projected("the test skips the wait for the control, and does its work", reads_back=True)
_CLOSES = projected("the test awaits the handler, and does not see the dialog close", reads_back=True)


def _check_wait(site: Site, target: Locator) -> Outcome | None:
    """A wait for a control that is then used, or for the dialog that was just submitted to close."""
    flow, is_shown = flow_of(site), expects_shown(site)
    if is_shown and (control := control_at(flow, flow.place, target)):
        return Rewrite("", _APPEARS, state=replace(flow, awaited=flow.awaited | {control.name}))
    if is_shown is False and flow.just_closed:
        control = control_at(flow, flow.just_closed, target)
        if target.kind == "dialog" or (control and not control.is_at(flow.place)):
            return Rewrite("", _CLOSES)
    return None


_CHECKS: list[PageCheck] = [
    *(
        versions.check_count,
        _check_wait,
        attachments.check_chip,
        settings.check_switch,
        context_picker.check_picker,
    ),
    *(app_details.check_details, replies.check_replies),
]


@rule("page-check", calls=[f"locator.{name}" for name in _MATCHERS], positional=None)
def page_check(site: Site) -> Outcome:
    """A check that reads a result off the page asks the main process for it, and is a projection.

    The results are the replies with their tool cards, an app's details and versions, the context paths and
    a switch's setting. Words that the renderer itself supplies need the DOM.

    Before:
        await po.sendPrompt("hi");
        await expect(po.page.getByTestId("dyad-grep")).toContainText("App.tsx");

    After:
        expect((await toolCard(harness, "dyad-grep")).header).toContain("App.tsx");
    """
    call, target = site.call, locator_of(site.call.receiver)
    options = call.args[call.member in ("toContainText", "toHaveCount") :]
    if set(call.modifiers) - {"not"} or any(
        getattr(each, "props", {"": 0}).keys() - {"timeout"} for each in options
    ):
        return NEEDS_DOM
    return next(filter(None, (check(site, target) for check in _CHECKS)), NEEDS_DOM)


@rule("page-read", calls=["locator.count", "locator.textContent"])
def page_read(site: Site) -> Outcome:
    """The number of context paths, and the text in which a spec looks for a dump's path.

    Before:
        await po.sendPrompt("[dump]");
        const shown = await po.page.getByTestId("messages-list").textContent();
        expect(shown).toContain("[[dyad-dump-path=");

    After:
        const shown = await replyText(harness);
    """
    read = context_picker.read_count if site.call.member == "count" else replies.read_text
    return read(site, locator_of(site.call.receiver)) or NEEDS_DOM

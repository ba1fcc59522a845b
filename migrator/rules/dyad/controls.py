"""Clicks and typing on the controls that the main process can stand in for."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.rules.dyad import (
    app_details,
    attachments,
    chat_input,
    context_picker,
    folders,
    replies,
    security,
    settings,
    versions,
)
from migrator.rules.dyad.chat_state import Flow, flow_of
from migrator.rules.dyad.locators import Locator, locator_of
from migrator.rules.dyad.screens import Control


def _go_back(site: Site, _: Locator) -> Outcome:
    flow = flow_of(site)
    if not flow.came_from or flow.typed is not None:
        return NEEDS_DOM
    return Rewrite("", state=replace(flow, page=flow.came_from, screen="", came_from=None))


_CONTROLS = [
    Control("settings", "button:Go Back", _go_back),
    Control("details", "button:Back", _go_back),
    *(
        control
        for area in (app_details, attachments, chat_input, folders, security, settings, versions)
        for control in area.CONTROLS
    ),
]
_ONE_CLICK = [
    "po.navigation.clickBackButton",
    *(
        f"po.appManagement.{name}"
        for name in (
            *("clickAppDetailsCopyAppButton", "clickAppDetailsMoreOptions", "clickAppDetailsRenameAppButton"),
            *("clickConnectSupabaseButton", "clickOpenInChatButton", "startDatabaseIntegrationSetup"),
        )
    ),
]


def control_at(flow: Flow, place: str, target: Locator) -> Control | None:
    """The single control at `place` that the locator finds. A positional locator may mean a namesake."""
    found = [each for each in _CONTROLS if each.is_at(place) and target.finds(each.name)]
    if len(found) != 1 or (target.index is not None and not found[0].name.startswith("any:")):
        return None
    return found[0] if not found[0].channel or flow.checkout.has_channel(found[0].channel) else None


def _click(site: Site, target: Locator) -> Outcome:
    flow = flow_of(site)
    control = control_at(flow, flow.place, target)
    if not control:
        clicks = (replies.click_card, context_picker.click_remove, app_details.click_listed_app)
        return next(filter(None, (each(site, target) for each in clicks)), NEEDS_DOM)
    if callable(control.does):
        outcome = control.does(site, target)
    else:
        outcome = Rewrite("", state=replace(flow, screen=control.does or flow.screen))
    if not isinstance(outcome, Rewrite):
        return outcome
    state: Flow = outcome.state or flow
    closed = flow.place if outcome.code and state.place != flow.place else ""
    return replace(outcome, state=replace(state, awaited=flow.awaited - {control.name}, just_closed=closed))


@rule("click", calls=["locator.click"], options=["timeout"])
def click(site: Site) -> Outcome:
    """A known control, on the screen that shows it, calls the handlers that the renderer would.

    docs/dyad.md lists the controls. Any other click needs the DOM.

    Before:
        await po.sendPrompt("[sleep=medium]", { skipWaitForCompletion: true });
        await po.page.getByRole("button", { name: "Cancel generation" }).click();

    After:
        await cancelTurn(harness);
    """
    return _click(site, locator_of(site.call.receiver))


@rule("named-click", calls=_ONE_CLICK, positional=None)
def named_click(site: Site) -> Outcome:
    """A page-object method that only clicks once is mapped like that click.

    Before:
        await po.sendPrompt("hi");
        await po.appManagement.startDatabaseIntegrationSetup("supabase");
        await po.appManagement.clickConnectSupabaseButton();

    After:
        await connectSupabase(harness);
    """
    steps = [
        call for call in site.call.descendants() if not call.function and not locator_of(call.result).kind
    ]
    if [step.name for step in steps] != ["locator.click"] or not steps[0].certain:
        return NEEDS_DOM
    return _click(site, locator_of(steps[0].receiver))


@rule("fill", calls=["locator.fill"], positional=1, options=["timeout"])
def fill(site: Site) -> Outcome:
    """Text in a known field is kept for the button that submits it.

    Before:
        await po.page.locator('[data-lexical-editor="true"]').fill("hi");
        await po.page.getByRole("button", { name: "Send message" }).click();

    After:
        turn = harness.streamChat("hi");
    """
    flow, words = flow_of(site), site.value(0)
    control = control_at(flow, flow.place, locator_of(site.call.receiver))
    if (
        not control
        or not control.name.startswith("textbox:")
        or not isinstance(words, str)
        or not words.strip()
    ):
        return NEEDS_DOM
    return Rewrite("", state=replace(flow, typed=words, awaited=flow.awaited - {control.name}))

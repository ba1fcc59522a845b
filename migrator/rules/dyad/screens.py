"""What the rules for controls and for checks on the page have in common."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from migrator.codemod.mapping.api import Check, Outcome, Rewrite, Site
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.rules.dyad.chat_state import HANDLERS, Flow, flow_of, helper
from migrator.rules.dyad.locators import Locator

Action = Callable[[Site, Locator], Outcome]
# Returns None for a check that belongs to another screen.
PageCheck = Callable[[Site, Locator], Outcome | None]


@dataclass(frozen=True)
class Control:
    # The pages or screens that show the control, separated by spaces; empty for all.
    places: str
    # In the form that `Locator.finds` takes.
    name: str
    # What a click does, or the screen that it opens. A text box keeps its text for a later click.
    does: Action | str | None = None
    # An IPC channel that the control calls. In a checkout without that channel, the control differs.
    channel: str = ""

    def is_at(self, place: str) -> bool:
        return not self.places or place in self.places.split()


def acts(site: Site, function: str, *args: str, **changes: Any) -> Outcome:
    """A support function does what the control does."""
    if flow_of(site).is_streaming:
        return NEEDS_DOM
    state = replace(flow_of(site), **changes)
    return Rewrite(f"await {helper(site, function, *args)}", state=state, workarounds=(HANDLERS,))


def leave_for(flow: Flow, screen: str) -> Outcome:
    """Goes to a page that has no chat."""
    if flow.typed is not None:
        return NEEDS_DOM
    came_from = None if flow.page == "other" else flow.page
    return Rewrite("", state=replace(flow, page="other", screen=screen, came_from=came_from))


def projected(note: str, *, reads_back: bool = False) -> Check:
    return Check("projected", note, reads_back=reads_back)


def expects_shown(site: Site) -> bool | None:
    """Whether the matcher wants its element there or gone; None if it wants something else."""
    member, is_negated = site.call.member, "not" in site.call.modifiers
    if member == "toHaveCount":
        return False if site.value(0) == 0 and not is_negated else None
    return (member == "toBeVisible") != is_negated if member in ("toBeVisible", "toBeHidden") else None


def contains(site: Site, subject: str, code: str, check: Check) -> Outcome:
    """Maps a check that an element is shown or absent to a check that `subject` contains `code`, or not."""
    is_shown = expects_shown(site)
    if is_shown is None:
        return NEEDS_DOM
    return Rewrite(f"expect({subject}){'' if is_shown else '.not'}.toContain({code})", check)

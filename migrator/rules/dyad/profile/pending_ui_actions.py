"""UI actions that have not reached a handler yet. A test that stops or leaves at that point tests the UI."""

from migrator.codemod.mapping.api import Rewrite, Site
from migrator.codemod.mapping.gaps import Obstacle
from migrator.rules.dyad.chat_state import WRONG_PAGE, Flow, flow_of

# The screens that wait for a click which does their work.
_DIALOGS = {
    *("rename", "rename-how", "details-menu", "copy", "move", "delete"),
    *("import", "import-name", "security-rules", "versions"),
}


def is_unfinished(flow: Flow) -> bool:
    has_input = flow.attaching or flow.attachments or flow.awaited or flow.typed is not None
    return bool(has_input) or flow.screen in _DIALOGS


def interrupts(site: Site, rewrite: Rewrite) -> Obstacle | None:
    before = flow_of(site)
    after: Flow = rewrite.state or before
    if before.screen in _DIALOGS and rewrite.check and not rewrite.check.reads_back:
        return WRONG_PAGE.saying("the test checks something while a dialog is open")
    # Only a dialog's own button has code to close it. Leaving an old version checks out the newest.
    is_left = after.place != before.place and after.screen not in _DIALOGS
    if before.screen in (*_DIALOGS, "version") and is_left and after.just_closed != before.place:
        return WRONG_PAGE.saying("the test leaves a dialog or an old version open")
    if before.attachments and after.attachments and (is_left or (rewrite.code and not rewrite.check)):
        return WRONG_PAGE.saying("the test does something else between attaching a file and sending it")
    return None

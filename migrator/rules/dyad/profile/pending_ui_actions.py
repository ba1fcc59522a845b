"""UI actions that no handler has heard of yet. A test that stops or turns away there is about the UI."""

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
        return WRONG_PAGE.saying("it checks something while a dialog is open")
    # Only its own button closes a dialog with code. Leaving an old version, the page checks out the newest.
    is_left = after.place != before.place and after.screen not in _DIALOGS
    if before.screen in (*_DIALOGS, "version") and is_left and after.just_closed != before.place:
        return WRONG_PAGE.saying("it leaves a dialog or an old version open")
    if before.attachments and after.attachments and (is_left or (rewrite.code and not rewrite.check)):
        return WRONG_PAGE.saying("it does something else between attaching a file and sending it")
    return None

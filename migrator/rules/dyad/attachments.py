"""The attachment menu and its file chooser."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.reader.builtins import project_path
from migrator.codemod.reader.values import Obj
from migrator.codemod.syntax.literals import literal
from migrator.codemod.syntax.names import free_names
from migrator.codemod.syntax.tree import arguments
from migrator.rules.dyad.apps import MISSING_FIXTURE
from migrator.rules.dyad.chat_state import flow_of
from migrator.rules.dyad.locators import Locator, locator_of
from migrator.rules.dyad.screens import Control, expects_shown, projected

_PURPOSES = {
    "Attach file as chat context": "chat-context",
    "Upload file to codebase": "upload-to-codebase",
    "chat-context-file-input": "chat-context",
    "upload-to-codebase-file-input": "upload-to-codebase",
}
_MENU = dict.fromkeys(["auxiliary-actions-menu", "Attach files"], "menu") | _PURPOSES
_CHIP = projected("the test sends the file with the next prompt, and does not see its chip", reads_back=True)


def _choose(site: Site, target: Locator) -> Outcome:
    return Rewrite("", state=replace(flow_of(site), attaching=_MENU[str(target.name)]))


CONTROLS = [Control("", f"any:{name}", _choose) for name in _MENU]


def check_chip(site: Site, target: Locator) -> Outcome | None:
    is_chip = target.kind == "text" and target.name in flow_of(site).attachments.values()
    return Rewrite("", _CHIP) if is_chip and expects_shown(site) else None


@rule("file-chooser", calls=["page.waitForEvent"], positional=1, options=["timeout"])
def file_chooser(site: Site) -> Outcome:
    """Waiting for the file chooser leaves no code; choosing files does the work.

    Before:
        const opening = po.page.waitForEvent("filechooser");
        await po.page.getByText("Attach file as chat context").click();
        await (await opening).setFiles("package.json");
        await po.sendPrompt("hi");

    After:
        attachments: [...attachFiles("package.json", "chat-context")]
    """
    return Rewrite("") if site.value(0) == "filechooser" else NEEDS_DOM


@rule("attach-files", calls=["fileChooser.setFiles", "locator.setInputFiles"], positional=1)
def attach_files(site: Site) -> Outcome:
    """Chosen files are sent with the next prompt, as is a file that is given as name, type and bytes.

    Before:
        await po.page.getByTestId("upload-to-codebase-file-input").setInputFiles("package.json");
        await po.sendPrompt("hi");

    After:
        attachments: [...attachFiles("package.json", "upload-to-codebase")]
    """
    flow, given = flow_of(site), site.value(0)
    is_chooser = site.call.member == "setFiles"
    purpose = flow.attaching if is_chooser else _PURPOSES.get(str(locator_of(site.call.receiver).name))
    if purpose not in _PURPOSES.values():
        return NEEDS_DOM
    if isinstance(given, Obj):
        # The argument moves to the prompt's call, where only module-level names surely mean the same.
        if free_names(arguments(site.call.node)[0]).keys() - site.call.module.scope.names.keys() - {"Buffer"}:
            return NEEDS_DOM
        code, name = site.code(0), str(given.props.get("name"))
    else:
        paths = site.constant(0)
        files = [project_path(path) or "" for path in (paths if isinstance(paths, list) else [paths])]
        if not files or not all(files):
            return NEEDS_DOM
        for file in files:
            if not flow.checkout.has_file(file):
                return MISSING_FIXTURE.saying(file)
        code, name = literal(files if len(files) > 1 else files[0]), files[0].rpartition("/")[2]
    attached = {f"...{site.name('attachFiles')}({code}, {literal(purpose)})": name}
    return Rewrite("", state=replace(flow, attaching="", attachments={**flow.attachments, **attached}))

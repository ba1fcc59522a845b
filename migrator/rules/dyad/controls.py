"""The few controls that specs drive directly and that the main process can stand in for."""

from dataclasses import replace

from migrator.readers.builtins import project_path
from migrator.rules.api import Outcome, Rewrite, Site, rule
from migrator.rules.dyad.apps import MISSING_FIXTURE
from migrator.rules.dyad.chats import HANDLERS
from migrator.rules.dyad.flow import chat_helper, flow_of
from migrator.rules.obstacles import NEEDS_DOM
from migrator.rules.playwright.browser import locator_steps
from migrator.syntax.literals import literal

_MENU = ("auxiliary-actions-menu", "Attach files")
_PURPOSES = {
    "Attach file as chat context": "chat-context",
    "Upload file to codebase": "upload-to-codebase",
    "chat-context-file-input": "chat-context",
    "upload-to-codebase-file-input": "upload-to-codebase",
}


def _control(site: Site) -> str:
    steps = locator_steps(site.call.receiver)
    return steps[-1][1] if steps else ""


@rule("click", calls=["locator.click"], options=["timeout"])
def click(site: Site) -> Outcome:
    """Cancel stops the turn, and the attachment menu sets a file's purpose. Other clicks need the DOM.

    Before:
        await po.sendPrompt("[sleep=medium]", { skipWaitForCompletion: true });
        await po.page.getByRole("button", { name: "Cancel generation" }).click();

    After:
        await cancelTurn(harness);
    """
    flow, control = flow_of(site), _control(site)
    if control == "Cancel generation" and flow.is_streaming and flow.page == "chat":
        return Rewrite(f"await {chat_helper(site, 'cancelTurn')}", workarounds=(HANDLERS,))
    if control in _MENU:
        return Rewrite("", state=replace(flow, attaching="menu"))
    return (
        Rewrite("", state=replace(flow, attaching=_PURPOSES[control])) if control in _PURPOSES else NEEDS_DOM
    )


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
    """Chosen files go with the next prompt.

    Before:
        await po.page.getByTestId("upload-to-codebase-file-input").setInputFiles("package.json");
        await po.sendPrompt("hi");

    After:
        attachments: [...attachFiles("package.json", "upload-to-codebase")]
    """
    flow = flow_of(site)
    purpose = flow.attaching if site.call.member == "setFiles" else _PURPOSES.get(_control(site))
    paths = site.constant(0)
    listed = paths if isinstance(paths, list) else [paths]
    if purpose not in _PURPOSES.values() or not all(isinstance(path, str) for path in listed):
        return NEEDS_DOM
    files = [project_path(path) for path in listed]
    for file in files:
        if not flow.checkout.has_file(file or ""):
            return MISSING_FIXTURE.saying(file or "")
    code = (
        f"...{site.name('attachFiles')}({literal(files if len(files) > 1 else files[0])}, {literal(purpose)})"
    )
    return Rewrite("", state=replace(flow, attaching="", attachments=(*flow.attachments, code)))

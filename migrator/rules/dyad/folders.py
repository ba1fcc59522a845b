"""Apps that the real handlers put in the apps folder, and the dialogs that choose a folder."""

from collections.abc import Iterable
from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.reader.builtins import project_path
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import Obj
from migrator.codemod.syntax.literals import literal
from migrator.rules.dyad.app_details import CHANGING
from migrator.rules.dyad.apps import MISSING_FIXTURE
from migrator.rules.dyad.chat_state import flow_of, helper
from migrator.rules.dyad.checkout import APP_FIXTURES
from migrator.rules.dyad.locators import Locator, locator_of
from migrator.rules.dyad.screens import Control, acts

_STUB_DIALOG = "electron-playwright-helpers.stubDialog"


def needs_apps_folder(calls: Iterable[Call]) -> bool:
    """Whether a test chooses a folder itself, or changes an app. The harness's own app can do neither."""
    for call in calls:
        inside = (call, *call.children) if call.is_method else (call,)
        clicked = (locator_of(each.receiver) for each in inside if each.name == "locator.click")
        if call.name == _STUB_DIALOG or any(target.finds(name) for target in clicked for name in CHANGING):
            return True
        if not call.is_method and needs_apps_folder(call.children):
            return True
    return False


def _select_import(site: Site, _: Locator) -> Outcome:
    flow = flow_of(site)
    return Rewrite("", state=replace(flow, screen="import-name")) if flow.dialog_paths else NEEDS_DOM


def _import(site: Site, _: Locator) -> Outcome:
    flow = flow_of(site)
    folder = project_path(flow.dialog_paths[0]) or ""
    fixture = folder.removeprefix(f"{APP_FIXTURES}/")
    if fixture == folder or flow.app_count:
        return NEEDS_DOM
    if not flow.checkout.has_app_fixture(fixture):
        return MISSING_FIXTURE.saying(folder)
    opened = {"page": "chat", "screen": "", "typed": None, "has_turns": flow.checkout.lacks_ai_rules(fixture)}
    name = literal(flow.typed) if flow.typed else ""
    return acts(
        site, "importFolder", name, app_count=1, first_app=fixture, first_mode=flow.home_mode, **opened
    )


def _set_apps_folder(site: Site, target: Locator) -> Outcome:
    flow = flow_of(site)
    function = "chooseAppsFolder" if target.kind == "testid" else "resetAppsFolder"
    return acts(site, function, **flow.setting("customAppsFolder")) if flow.dialog_paths else NEEDS_DOM


CONTROLS = [
    Control("home", "button:Import App", "import", "import-app"),
    Control("import", "button:Select Folder", _select_import),
    Control("import-name", "textbox:Enter new app name"),
    Control("import-name", "button:Import", _import),
    Control("settings", "testid:customize-apps-folder-button", _set_apps_folder, "set-custom-apps-folder"),
    Control("settings", "button:Reset to Default", _set_apps_folder, "set-custom-apps-folder"),
]


@rule("folder-dialog", calls=[_STUB_DIALOG], positional=3)
def folder_dialog(site: Site) -> Outcome:
    """The mocked dialog gives the same answer to the real handler that opens it.

    Before:
        await eph.stubDialog(po.electronApp, "showOpenDialog", { filePaths: [process.cwd()] });
        await po.sendPrompt("hi");

    After:
        stubOpenDialog({ filePaths: [process.cwd()] });
    """
    flow, answer = flow_of(site), site.value(2)
    paths = getattr(answer.props.get("filePaths"), "items", None) if isinstance(answer, Obj) else None
    if site.value(1) != "showOpenDialog" or not paths or not flow.checkout.has_channel("create-app"):
        return NEEDS_DOM
    code = f"{site.name('stubOpenDialog')}({site.code(2)})"
    return Rewrite(code, state=replace(flow, dialog_paths=tuple(paths)))


@rule("app-folder", calls=["po.appManagement.getAppPath"], options=["appName"])
def app_folder(site: Site) -> Outcome:
    """The place of an app in the default apps folder, for a test whose apps are there.

    Before:
        await po.sendPrompt("hi");
        await po.page.getByTestId("title-bar-app-name-button").click();
        await po.appManagement.clickAppDetailsMoreOptions();
        await po.page.getByRole("button", { name: "Delete" }).click();
        await po.page.getByRole("button", { name: "Delete App" }).click();
        console.log(po.appManagement.getAppPath({ appName: "shop" }));

    After:
        console.log(appFolder(harness, { appName: "shop" }));
    """
    return Rewrite(helper(site, "appFolder", site.code(0))) if flow_of(site).uses_apps_folder else NEEDS_DOM

"""Settings: the toggles, the Pro modes dialog, and reading the settings file."""

from dataclasses import replace

from migrator.rules.api import Outcome, Rewrite, Site, rule
from migrator.rules.dyad.flow import WRONG_PAGE, flow_of, helper
from migrator.rules.gaps import Obstacle
from migrator.syntax.literals import Code, literal

AUTO_FIX = Obstacle(
    "typescript-worker",
    "harness",
    "auto-fixing problems needs the TypeScript worker, which the harness does not build",
    "Let the harness run the TypeScript worker in process.",
)
SETTING_READ_BACK = Obstacle(
    "reads-back",
    "rule",
    "it checks a setting that the UI writes, so it would only read back what it wrote itself",
    "Use the DOM target.",
)
_TOGGLES = {
    "toggleAutoApprove": "autoApproveChanges",
    "toggleNativeGit": "enableNativeGit",
    "toggleSandboxScriptExecution": "enableSandboxScriptExecution",
    "toggleEnableSelectAppFromHomeChatInput": "enableSelectAppFromHomeChatInput",
    "toggleAutoUpdate": "enableAutoUpdate",
}
_PRO_MODES: dict[str, dict[str, dict[str, object]]] = {
    "setSmartContextMode": {
        "off": {"enableProSmartFilesContextMode": False, "proSmartContextOption": Code("undefined")},
        "balanced": {"enableProSmartFilesContextMode": True, "proSmartContextOption": "balanced"},
        "deep": {"enableProSmartFilesContextMode": True, "proSmartContextOption": "deep"},
    },
    "setTurboEditsMode": {
        "off": {"enableProLazyEditsMode": False, "proLazyEditsMode": "off"},
        "classic": {"enableProLazyEditsMode": True, "proLazyEditsMode": "v1"},
        "search-replace": {"enableProLazyEditsMode": True, "proLazyEditsMode": "v2"},
    },
}
_DIALOG = "po.openProModesDialog"


@rule("toggle-setting", calls=[f"po.settings.{name}" for name in _TOGGLES])
def toggle(site: Site) -> Outcome:
    """A switch on the Settings page flips its setting through the real handler.

    Before:
        await po.settings.toggleAutoApprove();

    After:
        await toggleSetting(harness, "autoApproveChanges");
    """
    flow, key = flow_of(site), _TOGGLES[site.call.member]
    state = replace(flow, written_settings=flow.written_settings - {key}, is_set_up=True)
    return Rewrite(f"await {helper(site, 'toggleSetting', literal(key))}", state=state)


@rule(
    "pro-modes-dialog",
    calls=[_DIALOG, f"{_DIALOG}().close", f"{_DIALOG}().expandBuildModeSettings"],
    options=["location"],
)
def pro_modes_dialog(site: Site) -> Outcome:
    """Opening and closing the dialog changes nothing.

    Before:
        const dialog = await po.openProModesDialog();
        await dialog.close();
        await po.sendPrompt("hi");

    After:
        expectSuccess(await harness.streamChat("hi"));
    """
    return Rewrite("")


@rule("pro-mode", calls=[f"{_DIALOG}().{name}" for name in _PRO_MODES], positional=1)
def pro_mode(site: Site) -> Outcome:
    """Smart Context and Turbo Edits are the settings that the dialog writes.

    Before:
        const dialog = await po.openProModesDialog();
        await dialog.setTurboEditsMode("classic");

    After:
        await updateSettings(harness, { enableProLazyEditsMode: true, proLazyEditsMode: "v1" });
    """
    flow, mode = flow_of(site), str(site.constant(0))
    patch = _PRO_MODES[site.call.member].get(mode)
    if patch is None:
        return WRONG_PAGE.saying(f'it picks the unknown Pro mode "{mode}"')
    state = replace(flow, written_settings=flow.written_settings - patch.keys(), is_set_up=True)
    return Rewrite(f"await {helper(site, 'updateSettings', literal(patch))}", state=state)


@rule("record-settings", calls=["po.settings.recordSettings"])
def record_settings(site: Site) -> Outcome:
    """Reads the settings file. A check on it moves only for settings that the test wrote through IPC.

    Before:
        console.log(po.settings.recordSettings().autoApproveChanges);

    After:
        console.log(readSettingsFile(harness).autoApproveChanges);
    """
    return Rewrite(helper(site, "readSettingsFile"))


@rule("settings-delta", calls=["po.settings.snapshotSettingsDelta"], positional=1)
def settings_delta(site: Site) -> Outcome:
    """Always a gap on the node target: the change under test is the UI's.

    Before:
        po.settings.snapshotSettingsDelta(po.settings.recordSettings());

    Gap:
        reads-back
    """
    return SETTING_READ_BACK

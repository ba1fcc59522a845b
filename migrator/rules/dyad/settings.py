"""Settings: the switches and selects, the Pro modes dialog, and reading the settings file."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.baselines import text_snapshot
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.syntax.literals import Code, literal
from migrator.rules.dyad.chat_state import WRONG_PAGE, Flow, flow_of, helper
from migrator.rules.dyad.locators import Locator
from migrator.rules.dyad.screens import Control, acts, projected

AUTO_FIX = Obstacle(
    "typescript-worker",
    "harness",
    "auto-fixing problems needs the TypeScript worker, which the harness does not build",
    "Let the harness run the TypeScript worker in process.",
)
SETTING_READ_BACK = Obstacle(
    "reads-back",
    "rule",
    "the test checks a setting that the UI writes, so the migrated test would only read back its own value",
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
# Each select's setting, and the file that lists its options.
_SELECTS = {
    "Thinking Budget": ("thinkingBudget", "src/lib/thinkingEffort.ts"),
    "Max Chat Turns in Context": ("maxChatTurnsInContext", "src/components/MaxChatTurnsSelector.tsx"),
}
_MIGRATIONS = ("switch:Write SQL migration files", "enableSupabaseWriteSqlMigration")
SET_BY_CONTROL = projected(
    "the migrated test writes the setting through the control's handler, so the control itself is not tested",
    reads_back=True,
)


def awaiting_turn(site: Site) -> Flow:
    """The state after a check on a control's setting. If no turn follows, the test was about the control."""
    return replace(flow_of(site), unused_setting=SETTING_READ_BACK.at(site.call))


def _pick(site: Site, target: Locator) -> Outcome:
    flow = flow_of(site)
    key, path = next(each for each in _SELECTS.values() if each[0] == flow.screen)
    # The select adds that word to the label of its default.
    wanted = replace(target, name=str(target.name).removesuffix(" (default)"))
    values = [
        value for label, value in flow.checkout.options(path).items() if wanted.finds(f"option:{label}")
    ]
    if len(values) != 1:
        return NEEDS_DOM
    patch = {key: int(values[0]) if values[0].isdecimal() else values[0]}
    return acts(site, "updateSettings", literal(patch), screen="settings", **flow.setting(key))


def _flip_migrations(site: Site, _: Locator) -> Outcome:
    """The page has this switch only once Supabase is connected."""
    flow, key = flow_of(site), _MIGRATIONS[1]
    return acts(site, "toggleSetting", literal(key), **flow.setting(key)) if flow.has_supabase else NEEDS_DOM


CONTROLS = [
    Control("settings", _MIGRATIONS[0], _flip_migrations),
    *(Control("settings", f"combobox:{label}", key) for label, (key, _) in _SELECTS.items()),
    *(Control(key, "option:*", _pick) for key, _ in _SELECTS.values()),
]


def check_switch(site: Site, target: Locator) -> Outcome | None:
    flow, (name, key) = flow_of(site), _MIGRATIONS
    is_switch = flow.screen == "settings" and target.finds(name) and key in flow.control_settings
    if site.call.member != "toBeChecked" or not is_switch:
        return None
    code = f"expect({helper(site, 'readSettingsFile')}.{key}).toBe({literal(not site.call.modifiers)})"
    return Rewrite(code, SET_BY_CONTROL, state=awaiting_turn(site))


@rule("toggle-setting", calls=[f"po.settings.{name}" for name in _TOGGLES])
def toggle(site: Site) -> Outcome:
    """A switch on the Settings page flips its setting through the real handler.

    Before:
        await po.settings.toggleAutoApprove();

    After:
        await toggleSetting(harness, "autoApproveChanges");
    """
    flow, key = flow_of(site), _TOGGLES[site.call.member]
    state = replace(flow, **flow.setting(key))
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
        return WRONG_PAGE.saying(f'the test picks the unknown Pro mode "{mode}"')
    state = replace(flow, **flow.setting(*patch))
    return Rewrite(f"await {helper(site, 'updateSettings', literal(patch))}", state=state)


@rule("record-settings", calls=["po.settings.recordSettings"])
def record_settings(site: Site) -> Outcome:
    """Reads the settings file. A check on it migrates only if IPC or a mapped control wrote the setting.

    Before:
        console.log(po.settings.recordSettings().autoApproveChanges);

    After:
        console.log(readSettingsFile(harness).autoApproveChanges);
    """
    return Rewrite(helper(site, "readSettingsFile"))


@rule("settings-delta", calls=["po.settings.snapshotSettingsDelta"], positional=1)
def settings_delta(site: Site) -> Outcome:
    """A projection, for a setting that a turn then uses. Its baseline proves that the rule wrote the same.

    Before:
        const before = po.settings.recordSettings();
        await po.settings.toggleAutoApprove();
        po.settings.snapshotSettingsDelta(before);
        await po.sendPrompt("hi");

    After:
        expect(settingsDelta(harness, before)).toMatchSnapshot();
    """
    flow = flow_of(site)
    if not flow.control_settings:
        return SETTING_READ_BACK
    code = f"expect({helper(site, 'settingsDelta', site.code(0))}).toMatchSnapshot()"
    return Rewrite(code, SET_BY_CONTROL, text_snapshot(site, ""), awaiting_turn(site))

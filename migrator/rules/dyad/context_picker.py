"""The dialog that chooses which files are an app's context."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.syntax.literals import literal
from migrator.rules.dyad.chat_state import flow_of, helper, idle_chat
from migrator.rules.dyad.locators import Locator, name_code
from migrator.rules.dyad.screens import acts, contains, projected

_PICKER = "po.openContextFilesPicker"
_LISTS = {"Manual": "manual", "AutoInclude": "auto-include", "Exclude": "exclude"}
_REMOVE_BUTTONS = {f"{name}-context-files-remove-button": name for name in _LISTS.values()}
# The dialog's own words, and the state in which it shows them.
_SHOWN_WHEN: dict[str, dict[str, object]] = {
    "Dyad will use the entire codebase as context.": {"lists": {"manual": []}, "isSmart": False},
    "Dyad will use Smart Context to automatically find the most relevant files to use as context.": {
        "lists": {"manual": []},
        "isSmart": True,
    },
    "Smart Context Auto-includes": {"isSmart": True},
}
PATHS = projected(
    "the test sees the paths that the main process returns, not the dialog's rows", reads_back=True
)
_STATE = projected(
    "the test sees the state in which the dialog shows these words, not the words", reads_back=True
)


def _list_code(site: Site, target: Locator) -> str:
    """The list whose remove buttons the locator finds."""
    if flow_of(site).screen != "context" or target.kind != "testid" or target.name not in _REMOVE_BUTTONS:
        return ""
    code = name_code(site, target)
    return code if code.isidentifier() else literal(_REMOVE_BUTTONS[str(target.name)])


def click_remove(site: Site, target: Locator) -> Outcome | None:
    code = _list_code(site, target) if target.index == 0 else ""
    return acts(site, "removeFirstContextPath", code) if code else None


def read_count(site: Site, target: Locator) -> Outcome | None:
    code = _list_code(site, target) if target.index is None else ""
    return Rewrite(f"await {helper(site, 'countContextPaths', code)}") if code else None


def check_picker(site: Site, target: Locator) -> Outcome | None:
    call, words = site.call, site.value(0)
    if flow_of(site).screen != "context" or target.index is not None:
        return None
    if target.kind == "text" and target.is_exact and target.within and target.within.kind == "dialog":
        return contains(site, f"await {helper(site, 'contextPaths')}", name_code(site, target), PATHS)
    if call.modifiers:
        return None
    if call.member == "toHaveCount" and (count := read_count(site, target)) and isinstance(count, Rewrite):
        return Rewrite(f"expect({count.code}).toBe({site.code(0)})", PATHS)
    if call.member != "toContainText" or target.kind != "dialog" or not isinstance(words, str):
        return None
    picker = f"expect(await {helper(site, 'contextPicker')})"
    if words == "Exclude Paths":
        return Rewrite(f'{picker}.toHaveProperty("lists.exclude")', _STATE)
    return (
        Rewrite(f"{picker}.toMatchObject({literal(_SHOWN_WHEN[words])})", _STATE)
        if words in _SHOWN_WHEN
        else None
    )


@rule("context-picker", calls=[_PICKER, f"{_PICKER}().close"])
def open_picker(site: Site) -> Outcome:
    """Opening and closing the dialog leaves no code. While it is open, its lists can be changed and read.

    Before:
        await po.importApp("minimal");
        await po.openContextFilesPicker();
        await expect(po.page.getByTestId("manual-context-files-remove-button")).toHaveCount(0);

    After:
        expect(await countContextPaths(harness, "manual")).toBe(0);
    """
    flow = flow_of(site)
    if not flow.checkout.has_channel("set-context-paths") or flow.app_count > 1:
        return NEEDS_DOM
    screen = "" if site.call.member == "close" else "context"
    return idle_chat(flow) or Rewrite("", state=replace(flow, screen=screen))


@rule(
    "context-path",
    calls=[f"{_PICKER}().{verb}{name}ContextFile" for verb in ("add", "remove") for name in _LISTS],
    positional=1,
)
def context_path(site: Site) -> Outcome:
    """Adds a path to a list, or removes the first. As in the dialog, auto-includes need Smart Context.

    Before:
        await po.importApp("minimal");
        const dialog = await po.openContextFilesPicker();
        await dialog.addExcludeContextFile("src/**");

    After:
        await addContextPath(harness, "exclude", "src/**");
    """
    member = site.call.member
    name = literal(_LISTS[member.removeprefix("add").removeprefix("remove").removesuffix("ContextFile")])
    if flow_of(site).screen != "context":
        return NEEDS_DOM
    if member.startswith("add"):
        path, added = site.value(0), flow_of(site).context_paths
        # The dialog, not the handler, ignores a blank or a repeated path.
        if (name, path) in added or (isinstance(path, str) and not path.strip()):
            return NEEDS_DOM
        return acts(site, "addContextPath", name, site.code(0), context_paths=added | {(name, path)})
    return acts(site, "removeFirstContextPath", name)

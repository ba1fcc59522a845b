"""IPC calls that specs make through `page.evaluate`."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM, NOT_CONSTANT
from migrator.codemod.reader.values import Func, Obj
from migrator.codemod.syntax.names import free_names
from migrator.codemod.syntax.tree import Source, arguments, child, kids, parameters, text
from migrator.rules.dyad.chat_state import HANDLERS, WRONG_PAGE, flow_of, helper

INVOKE = "window.electron.ipcRenderer.invoke"
# Globals that mean the same in a page and in Node.
_PORTABLE = frozenset(
    {"Array", "Boolean", "Date", "Error", "JSON", "Map", "Math", "Number", "Object", "Promise", "Record"}
    | {"Set", "String", "console", "setTimeout", "undefined"}
)
_MODE_SETTINGS = ("selectedChatMode", "defaultChatMode")


@rule("ipc-invoke", calls=[INVOKE], positional=None)
def invoke(site: Site) -> Outcome:
    """The real handler is called, and its envelope unwrapped, so a failure throws as in the page.

    Before:
        await po.importApp("minimal");
        await po.page.evaluate(() => (window as any).electron.ipcRenderer.invoke("get-user-settings"));

    After:
        await invoke(harness, "get-user-settings");
    """
    flow, channel, given = flow_of(site), site.value(0), site.value(1)
    if not isinstance(channel, str):
        return NOT_CONSTANT.saying("the IPC channel")
    if channel == "chat:stream":
        return WRONG_PAGE.saying("the test starts a turn through IPC")
    if channel == "set-user-settings":
        if not isinstance(given, Obj) or given.open:
            return NOT_CONSTANT.saying("the set of settings that the call changes")
        modes = {given.props.get(key) for key in _MODE_SETTINGS}
        mode = modes.pop() if len(modes) == 1 else ...
        if mode is not None and not isinstance(mode, str):
            return WRONG_PAGE.saying(
                "the test sets one of the two chat mode settings, which the home page reconciles"
            )
        written = flow.written_settings.union(given.props)
        flow = replace(flow, written_settings=written, home_mode=mode or flow.home_mode)
    elif not flow.app_count:
        # The harness's own app already exists, but the original has no app yet.
        flow = replace(flow, asks_before_app=True)
    return Rewrite(f"await {helper(site, 'invoke', *site.all_code())}", state=flow, workarounds=(HANDLERS,))


@rule("evaluate", calls=["page.evaluate"], positional=2, keeps_callbacks=True)
def evaluate(site: Site) -> Outcome:
    """A callback that only makes IPC calls runs in the test. A callback that uses the page needs the DOM.

    Before:
        await po.importApp("minimal");
        await po.page.evaluate(async (id) => {
          await (window as any).electron.ipcRenderer.invoke("get-chat", id);
        }, 1);

    After:
        await (async (id) => {
          await invoke(harness, "get-chat", id);
        })(1);
    """
    function, given = site.value(0), arguments(site.call.node)
    if not isinstance(function, Func) or function.node != given[0]:
        return NEEDS_DOM
    code = site.code(0)
    rewritten = Source(site.call.file, code).root
    outside = free_names(rewritten).keys() - _PORTABLE - {site.harness, site.name("invoke")}
    if any(not function.scope.scope_of(name) for name in outside) or code == text(function.node):
        return NEEDS_DOM
    body = child(function.node, "body")
    statements = kids(body) if body.type == "statement_block" else []
    if not parameters(function.node) and body.type != "statement_block":
        return Rewrite(f"await {site.edits.text(body).removeprefix('await ')}")
    is_bare = len(statements) == 1 == body.named_child_count and statements[0].type == "expression_statement"
    if is_bare and not parameters(function.node) and site.is_statement:
        return Rewrite(site.edits.text(statements[0]).removesuffix(";"))
    return Rewrite(f"await ({code})({site.code(1)})")

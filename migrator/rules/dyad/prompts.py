"""Sending prompts, and waiting for their turns."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.gaps import Obstacle, browser_only
from migrator.codemod.reader.values import Unknown, ingredients
from migrator.codemod.syntax.uses import values_of_key
from migrator.rules.dyad.apps import MISSING_FIXTURE, open_app, stream
from migrator.rules.dyad.chat_state import NO_CHAT, TURN_RUNNING, WRONG_PAGE, Flow, finish_turn, flow_of

_FAILING_TURN = Obstacle(
    "needs-dom",
    "rule",
    "the model's reply is meant to fail, and only the UI shows the error",
    "Use the DOM target.",
)
_UNKNOWN_FIXTURE = Obstacle(
    "not-constant",
    "rule",
    "the `tc=` fixture is known only at run time, and a missing one raises no error",
    "Name the fixture with a constant.",
)
_ASKS_THE_USER = Obstacle(
    "needs-dom", "rule", "the agent's `{}` tool waits for an answer from the UI", "Use the DOM target."
)
INSTALLS = Obstacle(
    "package-install",
    "harness",
    "the prompt makes Dyad install packages from a registry",
    "Give the harness a local registry, or fixture apps that come with their packages.",
)
_MCP = browser_only(
    "mcp-subprocess", "the prompt makes the agent call a tool, and the node harness starts no tool server"
)
_NO_LOGS = Obstacle(
    "app-logs",
    "harness",
    "the agent reads the app's logs, and the harness runs no app that could write any",
    "Let the harness run the app's dev server, or seed its log store.",
)
_NO_WORKER = Obstacle(
    "sandbox-worker",
    "harness",
    "a script is meant for a worker, and under vitest it runs in the main process",
    "Let the harness build the sandbox worker.",
)
_TOOLS = {
    "read_logs": _NO_LOGS,
    "planning_questionnaire": _ASKS_THE_USER,
    "add_integration": _ASKS_THE_USER,
    "execute_sql": _ASKS_THE_USER,
    "add_dependency": INSTALLS,
    "enable_nitro": INSTALLS,
}


def _prompt_obstacle(flow: Flow, prompt: object) -> Obstacle | None:
    if not isinstance(prompt, str):
        start = prompt.sources[0] if isinstance(prompt, Unknown) and prompt.is_template else None
        if not isinstance(start, str):
            choices = [
                each for each in ingredients(prompt) if isinstance(each, str) and each.startswith("tc=")
            ]
            return _UNKNOWN_FIXTURE if choices else None
        if start.startswith("tc=") and "[" not in start:
            return _UNKNOWN_FIXTURE
        prompt = start
    if "[429]" in prompt:
        return _FAILING_TURN
    if "[call_tool=" in prompt:
        return _MCP
    fixture = flow.checkout.reply_fixture(prompt)
    if not fixture:
        return None
    if not flow.checkout.has_reply(fixture):
        return MISSING_FIXTURE.saying(fixture)
    if not fixture.endswith(".ts"):
        return None
    turns = flow.checkout.tree(fixture)
    if "worker" in values_of_key(turns, "execution_thread"):
        return _NO_WORKER
    return next((_TOOLS[tool].saying(tool) for tool in values_of_key(turns, "name") if tool in _TOOLS), None)


@rule(
    "send-prompt",
    calls=["po.sendPrompt", "po.chatActions.sendPrompt"],
    positional=1,
    options=["skipWaitForCompletion", "timeout"],
)
def send_prompt(site: Site) -> Outcome:
    """A prompt is one turn, which must end without an error. On the home page it first creates an app.

    With `skipWaitForCompletion` the turn's promise is kept, and awaited where the source waits.

    Before:
        await po.sendPrompt("tc=basic");

    After:
        expectSuccess(await harness.streamChat("tc=basic"));
    """
    return send(site, site.value(0), site.code(0), goes_on=bool(site.option("skipWaitForCompletion")))


def send(site: Site, prompt: object, prompt_code: str, *, goes_on: bool) -> Outcome:
    flow = flow_of(site)
    if flow.page == "other":
        return WRONG_PAGE.saying("the test sends a prompt from a page that has no chat input")
    if flow.has_sent_files:
        return WRONG_PAGE.saying("the test relies on the page to clear the files of the last prompt")
    opened = open_app(site, "") if flow.page == "home" else Rewrite("", state=flow)
    if obstacle := TURN_RUNNING if flow.is_streaming else _prompt_obstacle(flow, prompt):
        return obstacle
    if isinstance(opened, Obstacle):
        return opened
    files = {"attachments": f"[{', '.join(flow.attachments)}]"} if flow.attachments else {}
    turn = stream(site, opened.state, prompt_code, **files)
    reply = flow.checkout.reply_fixture(prompt) if isinstance(prompt, str) else None
    # The fake server's counter outlives a harness.
    counts = any("[increment]" in each for each in ingredients(prompt) if isinstance(each, str))
    state = replace(
        opened.state,
        has_turns=True,
        is_streaming=goes_on,
        attachments={},
        has_sent_files=bool(flow.attachments),
        unused_setting=None,
        replies=tuple(dict.fromkeys(filter(None, [*opened.state.replies, reply]))),
        needs_own_process=flow.needs_own_process or counts,
    )
    code = f"{site.name('turn')} = {turn}" if goes_on else f"{site.name('expectSuccess')}(await {turn})"
    return replace(opened, code=f"{opened.code}{code}", state=state)


@rule("wait-for-turn", calls=["po.chatActions.waitForChatCompletion"], options=["timeout"])
def wait_for_turn(site: Site) -> Outcome:
    """Awaits a turn that is still running. Any other turn has already ended, and needs no code.

    Before:
        await po.sendPrompt("hi", { skipWaitForCompletion: true });
        await po.chatActions.waitForChatCompletion();

    After:
        expectSuccess(await turn);
    """
    flow = flow_of(site)
    if flow.page != "chat" or not flow.has_turns:
        return NO_CHAT
    return Rewrite(finish_turn(site).removesuffix(";\n"), state=replace(flow, is_streaming=False))

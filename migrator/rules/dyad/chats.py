"""What the buttons of a chat do, through the handlers that they call."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.syntax.literals import literal
from migrator.rules.dyad.chat_state import (
    HANDLERS,
    NO_CHAT,
    WRONG_PAGE,
    chat_helper,
    flow_of,
    from_chat_list,
    helper,
    idle_chat,
)

_MODES = {
    "build": "build",
    "ask": "ask",
    "plan": "plan",
    "local-agent": "local-agent",
    "basic-agent": "local-agent",
}


def _in_chat(site: Site, function: str, **changes: bool) -> Outcome:
    flow = flow_of(site)
    if not flow.has_turns:
        return NO_CHAT
    state = replace(flow, **changes)  # type: ignore[arg-type]
    return idle_chat(flow) or Rewrite(
        f"await {chat_helper(site, function)}", state=state, workarounds=(HANDLERS,)
    )


@rule("proposal", calls=["po.approveProposal", "po.rejectProposal"])
def proposal(site: Site) -> Outcome:
    """Approves or rejects the pending proposal. As in the UI, there must be one before and none after.

    Before:
        await po.sendPrompt("hi");
        await po.approveProposal();

    After:
        await approveProposal(harness);
    """
    return _in_chat(site, site.call.member)


@rule("retry", calls=["po.chatActions.clickRetry"])
def retry(site: Site) -> Outcome:
    """Sends the last prompt again, after a revert when its commit is the newest.

    Before:
        await po.sendPrompt("hi");
        await po.chatActions.clickRetry();

    After:
        await retryTurn(harness);
    """
    return _in_chat(site, "retryTurn", has_other_dumps=True)


@rule("undo", calls=["po.chatActions.clickUndo"])
def undo(site: Site) -> Outcome:
    """Reverts to the version before the last turn, and removes that turn.

    Before:
        await po.sendPrompt("hi");
        await po.chatActions.clickUndo();

    After:
        await undoTurn(harness);
    """
    return _in_chat(site, "undoTurn", has_other_dumps=True)


@rule("new-chat", calls=["po.chatActions.clickNewChat"], options=["index"])
def new_chat(site: Site) -> Outcome:
    """Creates a chat in the current app. Later calls act on that chat.

    Before:
        await po.setUp();
        await po.sendPrompt("hi");
        await po.chatActions.clickNewChat();

    After:
        chat = await newChat(harness, "build");
    """
    flow = flow_of(site)
    code = f"{site.name('chat')} = await {chat_helper(site, 'newChat', literal(flow.home_mode))}"
    state = replace(flow, names_chat=True, has_other_dumps=True, has_turns=False, replies=())
    code = ";\n".join(filter(None, [code, from_chat_list(site, state)]))
    return idle_chat(flow) or Rewrite(code, state=state, workarounds=(HANDLERS,))


@rule(
    "chat-mode", calls=["po.chatActions.selectChatMode", "po.chatActions.selectLocalAgentMode"], positional=1
)
def chat_mode(site: Site) -> Outcome:
    """In a chat, sets that chat's mode. On the home page, sets the mode of new chats.

    Before:
        await po.importApp("minimal");
        await po.chatActions.selectChatMode("ask");

    After:
        await selectChatMode(harness, "ask");
    """
    flow = flow_of(site)
    shown = "local-agent" if site.call.member == "selectLocalAgentMode" else str(site.constant(0))
    if shown not in _MODES or flow.page == "other":
        return WRONG_PAGE.saying(f'the test picks the chat mode "{shown}" here')
    mode = _MODES[shown]
    if flow.page == "chat":
        return Rewrite(f"await {chat_helper(site, 'selectChatMode', literal(mode))}", workarounds=(HANDLERS,))
    code = helper(site, "updateSettings", literal({"selectedChatMode": mode}))
    return Rewrite(f"await {code}", state=replace(flow, home_mode=mode, is_set_up=True))

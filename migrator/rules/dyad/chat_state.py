"""The state of a chat-flow test after each call: its page, app, chat and running turn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from migrator.codemod.mapping.api import Site
from migrator.codemod.mapping.gaps import Obstacle, workaround
from migrator.model import Gap
from migrator.rules.dyad.checkout import Checkout

WRONG_PAGE = Obstacle(
    "page-state",
    "rule",
    "{}, which the node target cannot follow",
    "Use the DOM target, which has the real pages.",
)
TURN_RUNNING = WRONG_PAGE.saying("the test acts while a turn is still streaming")
NO_CHAT = WRONG_PAGE.saying("the test acts on a chat while none is open")
HANDLERS = workaround(
    "ipc-handlers",
    "the harness registers only the stream handlers, so support code registers and calls the others",
    "Add an `invoke(channel, input)` to the harness that registers every handler and unwraps the envelope.",
)


@dataclass(frozen=True)
class Flow:
    checkout: Checkout
    # What the Electron fixture and its launch hook set: before the app loads, and once the port is known.
    env: Mapping[str, str] = field(default_factory=dict)
    url_env: Mapping[str, str] = field(default_factory=dict)
    launch_gaps: tuple[Gap, ...] = ()
    # For setupChatFlowHarness. Auto-approve is off by default under Playwright, but on in the harness.
    options: Mapping[str, object] = field(default_factory=lambda: {"autoApprove": False})
    is_set_up: bool = False
    page: Literal["home", "chat", "other"] = "home"
    # What is open on that page, such as "settings" or the "rename" dialog; and where Back leads.
    screen: str = ""
    came_from: Literal["home", "chat"] | None = None
    # The dialog that the last click submitted.
    just_closed: str = ""
    # What the test has typed, and the controls that it has waited for, and has not yet used.
    typed: str | None = None
    awaited: frozenset[str] = frozenset()
    # The mode that a new chat gets. None means the app's default.
    home_mode: str | None = None
    # The harness makes one app with one chat: that app's fixture ("" for a new app), and the chat's mode.
    first_app: str | None = None
    first_mode: str | None = None
    app_count: int = 0
    # True when the real handlers make the test's apps, and the harness follows the current one.
    uses_apps_folder: bool = False
    # True once a handler has changed the app's name or folder.
    has_changed_app: bool = False
    has_supabase: bool = False
    # The answer of the stubbed folder dialog; the titles in the prompt library; the version on show.
    dialog_paths: tuple[object, ...] = ()
    prompts: tuple[str, ...] = ()
    version: str = ""
    # The fixtures that have answered in this chat.
    replies: tuple[str, ...] = ()
    # The tool cards that show their output, by test id and position; the context paths added so far.
    open_cards: frozenset[tuple[object, int]] = frozenset()
    context_paths: frozenset[tuple[str, object]] = frozenset()
    # True once the test has left the harness's own chat, so that calls must name their chat.
    names_chat: bool = False
    has_turns: bool = False
    # True when a turn was started without waiting for it.
    is_streaming: bool = False
    # True when messages were removed or another chat exists, so that not every dump is in this chat.
    has_other_dumps: bool = False
    needs_own_process: bool = False
    asks_before_app: bool = False
    # Settings that the test wrote through IPC itself; any other was written by the UI, or not at all.
    written_settings: frozenset[str] = frozenset()
    # Settings that a mapped control wrote; and the gap of a check on such a setting, until a turn uses it.
    control_settings: frozenset[str] = frozenset()
    unused_setting: Gap | None = None
    # For the next prompt: the open file chooser's purpose, and each chosen file's code and name.
    attaching: str = ""
    attachments: Mapping[str, str] = field(default_factory=dict)
    has_sent_files: bool = False

    @property
    def place(self) -> str:
        return self.screen or self.page

    def setting(self, *keys: str) -> dict[str, Any]:
        """What changes when a control writes these settings."""
        return {
            "written_settings": self.written_settings.difference(keys),
            "control_settings": self.control_settings.union(keys),
            "is_set_up": True,
        }


def flow_of(site: Site) -> Flow:
    flow: Flow = site.state
    return flow


def helper(site: Site, function: str, *args: str) -> str:
    """A call of a support function on the harness."""
    return f"{site.name(function)}({', '.join([site.harness, *filter(None, args)])})"


def chat_helper(site: Site, function: str, *args: str) -> str:
    """Like `helper`, for a function that acts on the current chat."""
    return helper(site, function, *args, site.name("chat") if flow_of(site).names_chat else "")


def chat_field(site: Site, name: str) -> str:
    return f"{site.name('chat') if flow_of(site).names_chat else site.harness}.{name}"


def from_chat_list(site: Site, state: Flow) -> str:
    """Checks that the chat is in its app's list, for a control that needs that. Empty without the handler."""
    if not state.checkout.has_channel("get-chats"):
        return ""
    return f"await {helper(site, 'expectChatListed', site.name('chat') if state.names_chat else '')}"


def finish_turn(site: Site) -> str:
    """Awaits a turn that was started without waiting, ahead of another statement."""
    return f"{site.name('expectSuccess')}(await {site.name('turn')});\n" if flow_of(site).is_streaming else ""


def idle_chat(flow: Flow) -> Obstacle | None:
    return NO_CHAT if flow.page != "chat" else TURN_RUNNING if flow.is_streaming else None

"""The replies in a chat, as text and as tool cards."""

import re
from dataclasses import replace

from migrator.codemod.mapping.api import Check, Outcome, Rewrite, Site, Snapshot, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.reader.playwright_config import anonymous_name, sanitize
from migrator.codemod.reader.values import Regex
from migrator.codemod.syntax.literals import literal
from migrator.codemod.syntax.tree import FUNCTIONS, text
from migrator.rules.dyad.chat_state import HANDLERS, Flow, chat_helper, flow_of, helper, idle_chat
from migrator.rules.dyad.locators import Locator, locator_of, name_code
from migrator.rules.dyad.screens import expects_shown, projected

_DUMP = "dyad-dump-path="
_MESSAGES = "testid:messages-list"
# The tag behind each card that has a test id.
_CARDS = {name: name for name in ("dyad-grep", "dyad-list-files", "dyad-search-replace")}
_CARDS["dyad-script-card"] = "dyad-script"
_LABELLED = ("dyad-grep", "dyad-list-files")
# How the names of the cards that are buttons begin or end.
_CARD_NAME = re.compile(r"^\^?GREP |\w\\?\.\w+\W+Edit\$?$")
_CARD = projected(
    "the test sees the tool's tag in the stored reply, with its attributes and output, not its card"
)
TEXT = projected("the test sees the stored replies, tool tags included, not how the page renders them")
_NO_ERROR = projected("the test sees that no turn sent an error, not the error box", reads_back=True)


def _can_read(site: Site) -> bool:
    return flow_of(site).has_turns and not idle_chat(flow_of(site))


def _card(site: Site, target: Locator) -> str:
    """The call that gives the card, and throws where Playwright would find none, or several."""
    if (
        target.kind != "testid"
        or target.name not in _CARDS
        or not _can_read(site)
        or flow_of(site).names_chat
    ):
        return ""
    index = "" if target.index is None else literal(target.index)
    return f"await {helper(site, 'toolCard', literal(_CARDS[str(target.name)]), index)}"


def click_card(site: Site, target: Locator) -> Outcome | None:
    """Opening a card, or a script's output, shows what its tag already contains."""
    if target.within and target.within.name == "dyad-script-card" and target.finds("tab:Output"):
        return Rewrite("", state=_opening(site, target.within)) if _card(site, target.within) else None
    card = "" if target.within else _card(site, target)
    # A script's card opens on its source.
    state = None if target.name == "dyad-script-card" else _opening(site, target)
    return Rewrite(card, state=state, workarounds=(HANDLERS,)) if card else None


def _opening(site: Site, card: Locator) -> Flow:
    return replace(flow_of(site), open_cards=flow_of(site).open_cards | {(card.name, card.index or 0)})


def _check_card(site: Site, target: Locator, card: str) -> Outcome:
    member = site.call.member
    if expects_shown(site):
        return Rewrite(f"expect({card}).toBeDefined()", _CARD)
    if site.call.modifiers:
        return NEEDS_DOM
    if member == "toContainText" and isinstance(site.value(0), str):
        shown = "text" if (target.name, target.index or 0) in flow_of(site).open_cards else "header"
        return Rewrite(f"expect(({card}).{shown}).toContain({site.code(0)})", _CARD)
    if member != "toMatchAriaSnapshot":
        return NEEDS_DOM
    return _snapshot(site, target, anonymous_name(site.test.titles, site.counters.get("aria", 0) + 1), "aria")


def _snapshot(site: Site, target: Locator, stem: str, counter: str = "") -> Outcome:
    if target.name not in _LABELLED or target.within or not (card := _card(site, target)):
        return NEEDS_DOM
    path = site.context.playwright.snapshot_path(site.test.spec.path, stem, ".aria.yml", site.test.titles)
    return Rewrite(f"expect(({card}).name).toMatchSnapshot()", _CARD, Snapshot(path, "card", counter))


def check_replies(site: Site, target: Locator) -> Outcome | None:
    flow, call, name = flow_of(site), site.call, target.name
    if not _can_read(site) or (target.within and not target.within.finds(_MESSAGES)):
        return None
    if card := _card(site, target):
        return _check_card(site, target, card)
    if target.finds("testid:chat-error-box"):
        return Rewrite("", _NO_ERROR) if expects_shown(site) is False else None
    if target.finds(_MESSAGES) and call.member == "toContainText" and not call.modifiers:
        if site.value(0) == f"[[{_DUMP}":
            return Rewrite(f"expect(await {chat_helper(site, 'replyText')}).toContain({site.code(0)})", TEXT)
        return None
    is_reply = isinstance(name, str) and flow.checkout.only_replies_say(name, flow.replies)
    source = name.source if isinstance(name, Regex) else name if isinstance(name, str) else ""
    if target.kind == "button" and (_CARD_NAME.search(source) or (is_reply and expects_shown(site))):
        return NEEDS_DOM if target.is_exact else _count(site, target, "cardsNamed", _CARD)
    if not is_reply or target.kind not in ("text", "heading"):
        return None
    # Words that must be absent are looked for more widely than the page would show them.
    options = {"hidden": True} if expects_shown(site) is False else {"exact": True} if target.is_exact else {}
    return _count(site, target, "repliesWith", TEXT, literal(options) if options or flow.names_chat else "")


def _count(site: Site, target: Locator, function: str, check: Check, options: str = "") -> Outcome:
    is_shown = expects_shown(site)
    if target.index not in (None, 0, -1):
        return NEEDS_DOM
    if is_shown is not None:
        # Without a position, Playwright also fails on a second match.
        matcher = (
            "not.toHaveLength(0)" if is_shown and target.index is not None else f"toHaveLength({is_shown:d})"
        )
    elif site.call.member == "toHaveCount" and target.index is None and not site.call.modifiers:
        matcher = f"toHaveLength({site.code(0)})"
    else:
        return NEEDS_DOM
    found = chat_helper(site, function, name_code(site, target), options)
    return Rewrite(f"expect(await {found}).{matcher}", check)


def read_text(site: Site, target: Locator) -> Outcome | None:
    """The page contains more text than the replies do, so this is mapped only for finding a dump."""
    around = site.call.node
    while around.parent and around.type not in FUNCTIONS:
        around = around.parent
    if target.finds(_MESSAGES) and _can_read(site) and _DUMP in text(around):
        return Rewrite(f"await {chat_helper(site, 'replyText')}")
    return None


@rule("snapshot-card", calls=["po.snapshotStableAria"], positional=2, options=["timeout"])
def snapshot_card(site: Site) -> Outcome:
    """A projection: a tool card's name, built from its tag. `--verify` compares it with the baseline's.

    Before:
        await po.sendPrompt("hi");
        await po.snapshotStableAria(po.page.getByTestId("dyad-grep").nth(1), "second");

    After:
        expect((await toolCard(harness, "dyad-grep", 1)).name).toMatchSnapshot();
    """
    return _snapshot(
        site, locator_of(site.value(0)), sanitize(str(site.constant(1)).removesuffix(".aria.yml"))
    )

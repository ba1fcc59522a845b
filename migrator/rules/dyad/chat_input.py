"""The chat input, when a spec operates it directly, and the prompt library that it can mention."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.syntax.literals import literal
from migrator.rules.dyad.chat_state import HANDLERS, chat_helper, flow_of
from migrator.rules.dyad.locators import CHAT_INPUT, Locator
from migrator.rules.dyad.prompts import send
from migrator.rules.dyad.screens import Control, acts


def _cancel(site: Site, _: Locator) -> Outcome:
    if not flow_of(site).is_streaming:
        return NEEDS_DOM
    return Rewrite(f"await {chat_helper(site, 'cancelTurn')}", workarounds=(HANDLERS,))


def _send(site: Site, _: Locator) -> Outcome:
    flow = flow_of(site)
    # The editor converts a typed mention into its own format.
    if flow.typed is None or "@" in flow.typed.replace("@prompt:", ""):
        return NEEDS_DOM
    return send(replace(site, state=replace(flow, typed=None)), flow.typed, literal(flow.typed), goes_on=True)


def _mention(site: Site, target: Locator) -> Outcome:
    flow, title = flow_of(site), str(target.name).removeprefix("Choose ")
    if not (flow.typed or "").endswith("@") or flow.prompts.count(title) != 1:
        return NEEDS_DOM
    # A new database numbers its prompts from 1.
    return Rewrite("", state=replace(flow, typed=f"{flow.typed}prompt:{flow.prompts.index(title) + 1}"))


CONTROLS = [
    Control("home chat", f"textbox:{CHAT_INPUT}"),
    Control("home chat", "button:Send message", _send),
    Control("chat", "any:Cancel generation", _cancel),
    Control("home chat", "menuitem:Choose *", _mention),
    Control("library", "link:Prompts", "prompts", "prompts:create"),
]


@rule(
    "create-prompt",
    calls=["po.promptLibrary.createPrompt"],
    options=["title", "description", "content", "slug"],
)
def create_prompt(site: Site) -> Outcome:
    """The library's form becomes its handler. A prompt can then be mentioned, or used by its slug.

    Before:
        await po.navigation.goToLibraryTab();
        await po.page.getByRole("link", { name: "Prompts" }).click();
        await po.promptLibrary.createPrompt({ title: "Tidy", content: "Tidy up." });
        await po.navigation.goToAppsTab();
        await po.sendPrompt("hi");

    After:
        await createPrompt(harness, { title: "Tidy", content: "Tidy up." });
    """
    flow = flow_of(site)
    if flow.screen != "prompts":
        return NEEDS_DOM
    return acts(
        site, "createPrompt", site.code(0), prompts=(*flow.prompts, str(site.option("title")).strip())
    )

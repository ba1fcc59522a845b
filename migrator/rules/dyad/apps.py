"""Apps, and moving between pages."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.gaps import Obstacle, workaround
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.syntax.literals import literal
from migrator.rules.dyad.chat_state import (
    NO_CHAT,
    TURN_RUNNING,
    WRONG_PAGE,
    Flow,
    chat_field,
    flow_of,
    from_chat_list,
    helper,
)
from migrator.rules.dyad.checkout import APP_FIXTURES, SCAFFOLD
from migrator.rules.dyad.screens import leave_for

NEW_APP = workaround(
    "new-app-scaffold",
    "the harness cannot start from a new app, so support code turns the fixture app into a new one",
    "Add a harness option that creates the app from scaffold/ through the real create-app handler.",
)
_SECOND_APP = workaround(
    "second-app",
    "the harness makes only one app, so support code adds the others",
    "Add createApp and importApp to the harness.",
)
MISSING_FIXTURE = Obstacle(
    "missing-fixture", "spec", "{} does not exist", "Add the fixture, or correct its name."
)


def open_app(site: Site, fixture: str) -> Rewrite | Obstacle:
    """Leaves the home page for the first chat of an imported app, or of a new one if `fixture` is empty."""
    flow = flow_of(site)
    if not fixture and not flow.checkout.project.has(SCAFFOLD):
        return MISSING_FIXTURE.saying(f"{SCAFFOLD}/")
    opened = replace(flow, page="chat", screen="", app_count=flow.app_count + 1, has_turns=False, replies=())
    if flow.uses_apps_folder:
        if fixture or flow.names_chat or flow.app_count:
            return WRONG_PAGE.saying(
                "the test changes an app's folder, and uses apps other than a single new one"
            )
        state = replace(opened, first_app="", first_mode=flow.home_mode)
        code = f"await {helper(site, 'createAppInAppsFolder', literal(flow.home_mode))};\n"
        return Rewrite(code, state=state, workarounds=(_SECOND_APP,))
    if not flow.app_count:
        state = replace(opened, first_app=fixture, first_mode=flow.home_mode)
        return Rewrite("", state=state, workarounds=() if fixture else (NEW_APP,))
    mode = literal(flow.home_mode)
    made = helper(site, "importApp", literal(fixture), mode) if fixture else helper(site, "createApp", mode)
    state = replace(opened, names_chat=True, has_other_dumps=True)
    return Rewrite(f"{site.name('chat')} = await {made};\n", state=state, workarounds=(_SECOND_APP,))


def stream(site: Site, flow: Flow, prompt: str, **options: str) -> str:
    """`harness.streamChat` in the current chat."""
    given = {"chatId": f"{site.name('chat')}.chatId"} if flow.names_chat else {}
    listed = ", ".join(f"{key}: {code}" for key, code in (given | options).items())
    return f"{site.harness}.streamChat({prompt}{f', {{ {listed} }}' if listed else ''})"


@rule("import-app", calls=["po.importApp", "po.appManagement.importApp"], positional=1)
def import_app(site: Site) -> Outcome:
    """The app becomes the harness's fixture. Without AI_RULES.md, the import's prompt is sent too.

    Before:
        await po.importApp("minimal");

    After:
        expectSuccess(await harness.streamChat(AI_RULES_PROMPT));
    """
    flow, fixture = flow_of(site), str(site.constant(0))
    if not flow.checkout.has_app_fixture(fixture):
        return MISSING_FIXTURE.saying(f"{APP_FIXTURES}/{fixture}")
    opened = TURN_RUNNING if flow.is_streaming else open_app(site, fixture)
    if isinstance(opened, Obstacle) or not flow.checkout.lacks_ai_rules(fixture):
        return opened
    turn = f"{site.name('expectSuccess')}(await {stream(site, opened.state, site.name('AI_RULES_PROMPT'))})"
    return replace(opened, code=f"{opened.code}{turn}", state=replace(opened.state, has_turns=True))


@rule("navigate", calls=[f"po.navigation.goTo{page}Tab" for page in ("Apps", "Settings", "Library", "Chat")])
def navigate(site: Site) -> Outcome:
    """Moving between pages leaves no code, but a prompt on the home page then creates another app.

    Before:
        await po.setUp();
        await po.sendPrompt("first");
        await po.navigation.goToAppsTab();
        await po.sendPrompt("second");

    After:
        chat = await createApp(harness, "build");
    """
    flow = flow_of(site)
    tab = site.call.member.removeprefix("goTo").removesuffix("Tab").lower()
    if flow.typed is not None:
        return NEEDS_DOM
    if tab == "apps":
        return Rewrite("", state=replace(flow, page="home", screen=""))
    if tab != "chat":
        return leave_for(flow, tab)
    if flow.page != "chat" and (flow.app_count != 1 or flow.has_other_dumps):
        return WRONG_PAGE.saying("the test opens whichever chat the sidebar lists first")
    return Rewrite(from_chat_list(site, flow), state=replace(flow, page="chat", screen=""))


@rule("app-path", calls=["po.appManagement.getCurrentAppPath"])
def app_path(site: Site) -> Outcome:
    """File and git checks on the app's folder carry over as they are.

    Before:
        await po.importApp("minimal");
        const folder = await po.appManagement.getCurrentAppPath();
        expect(folder).toBeTruthy();

    After:
        const folder = harness.appDir;
    """
    return Rewrite(chat_field(site, "appDir")) if flow_of(site).app_count else NO_CHAT


@rule("app-name", calls=["po.appManagement.getCurrentAppName"])
def app_name(site: Site) -> Outcome:
    """The app's name can be used, as in a prompt. A check on the name needs a rename or a copy first.

    Before:
        await po.importApp("minimal");
        await po.sendPrompt(`@app:${await po.appManagement.getCurrentAppName()}`);

    After:
        await appName(harness)
    """
    flow = flow_of(site)
    chat = site.name("chat") if flow.names_chat else ""
    return Rewrite(f"await {helper(site, 'appName', chat)}") if flow.app_count else NO_CHAT


@rule("chat-url", calls=["page.url"])
def chat_url(site: Site) -> Outcome:
    """Specs read the chat's id from the URL, so the generated URL contains only that id.

    Before:
        await po.importApp("minimal");
        await po.sendPrompt(`Summarize ${po.page.url().match(/id=(\\d+)/)![1]}`);

    After:
        chatUrl(harness)
    """
    flow = flow_of(site)
    chat = site.name("chat") if flow.names_chat else site.harness
    return Rewrite(f"{site.name('chatUrl')}({chat})") if flow.page == "chat" else NO_CHAT


@rule("sleep", calls=["po.sleep"], positional=1)
def sleep(site: Site) -> Outcome:
    """A fixed wait stays a fixed wait.

    Before:
        await po.sleep(10);

    After:
        await sleep(10);
    """
    return Rewrite(f"await {site.name('sleep')}({site.code(0)})")

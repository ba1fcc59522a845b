"""Snapshots are recorded afresh. Each names the Playwright baseline that `--verify` compares it with."""

from dataclasses import replace

from migrator.readers.playwright_config import sanitize
from migrator.rules.api import EXACT, Check, Outcome, Rewrite, Site, Snapshot, rule
from migrator.rules.dyad.checkout import PNPM_WORKSPACE
from migrator.rules.dyad.flow import NO_CHAT, chat_helper, finish_turn, flow_of, helper, idle_chat
from migrator.rules.gaps import Obstacle, workaround
from migrator.rules.playwright.expects import text_snapshot
from migrator.syntax.literals import Code, literal

_ROWS = Check(
    "projected",
    "sees the chat's rows (role, content, approval state, version), not its tool cards and buttons",
)
_NO_WORKSPACE_FILE = Check(
    "projected", f"does not see {PNPM_WORKSPACE}, which only running the app's preview writes"
)
_TRANSCRIPT = workaround(
    "chat-transcript",
    "the harness has no stable view of a chat's messages, so support code builds one",
    "Add a getTranscript(chatId) to the harness that masks paths, hashes and times.",
)
_CHAT_DUMPS = workaround(
    "chat-dumps",
    "getServerDump covers all chats, so support code finds the current chat's dump",
    "Let getServerDump take a chatId.",
)
_OTHER_APP_FILES = Obstacle(
    "second-app-files",
    "harness",
    "getAppFiles sees only the harness's own app",
    "Let getAppFiles take an app id.",
)
_ARIA_TEMPLATE = Obstacle(
    "needs-dom",
    "rule",
    "`stable: false` matches an aria template, which only the DOM can",
    "Use the DOM target.",
)
_UNMASKED = ("maskModel", "maskToolDescriptions")


@rule("snapshot-dump", calls=["po.snapshotServerDump"], positional=1, options=["name", "dumpIndex"])
def snapshot_dump(site: Site) -> Outcome:
    """The request that the model received. The model and tool descriptions stay visible, as in Playwright.

    Before:
        await po.sendPrompt("[dump]");
        await po.snapshotServerDump("request");

    After:
        harness.getServerDump({ type: "request", maskModel: false, maskToolDescriptions: false }).text
    """
    flow = flow_of(site)
    if flow.page != "chat":
        return NO_CHAT
    kind = site.constant(0) if site.code(0) else site.option("type", "all-messages")
    options: dict[str, object] = {"type": Code(site.code(0)) if site.code(0) else kind}
    index = site.option("dumpIndex", -1)
    if flow.has_other_dumps:
        options["dumpIndex"] = Code(f"await {chat_helper(site, 'dumpIndexInChat', literal(index))}")
    elif index != -1:
        options["dumpIndex"] = index
    check = EXACT
    if kind == "request":
        options |= {name: False for name in _UNMASKED if name in flow.checkout.dump_options}
        if not flow.checkout.dump_options.issuperset(_UNMASKED):
            check = Check(
                "projected", "does not see the model or the tool descriptions, which the harness masks"
            )
    return Rewrite(
        f"{finish_turn(site)}expect({site.harness}.getServerDump({literal(options)}).text).toMatchSnapshot()",
        check,
        text_snapshot(site, site.option("name")),
        replace(flow, is_streaming=False),
        (_CHAT_DUMPS,) if flow.has_other_dumps else (),
    )


@rule("snapshot-app-files", calls=["po.snapshotAppFiles"], options=["name", "files"])
def snapshot_app_files(site: Site) -> Outcome:
    """The app's files, in the same text form as Playwright's baseline.

    Before:
        await po.sendPrompt("hi");
        await po.snapshotAppFiles({ name: "after", files: ["file1.txt"] });

    After:
        expect(await appFiles(harness, ["file1.txt"])).toMatchSnapshot();
    """
    flow, name, files = flow_of(site), site.option("name"), site.option("files")
    if flow.app_count != 1:
        return _OTHER_APP_FILES if flow.app_count else NO_CHAT
    snapshot = text_snapshot(site, f"{name}.txt" if name else "", "app-files")
    narrowed = flow.checkout.holds(snapshot.path, f"=== {PNPM_WORKSPACE} ===")
    listed = helper(site, "appFiles", "" if files is None else literal(files))
    return Rewrite(
        f"{finish_turn(site)}expect(await {listed}).toMatchSnapshot()",
        _NO_WORKSPACE_FILE if narrowed else EXACT,
        snapshot,
        replace(flow, is_streaming=False),
    )


@rule(
    "snapshot-messages",
    calls=["po.snapshotMessages"],
    options=["replaceDumpPath", "name", "stable", "timeout", "normalizeVersionNumbers"],
)
def snapshot_messages(site: Site) -> Outcome:
    """A projection: the chat's rows in place of its aria snapshot. `--exact` takes the DOM instead.

    Before:
        await po.sendPrompt("hi");
        await po.snapshotMessages();

    After:
        expect(await transcript(harness)).toMatchSnapshot();
    """
    if obstacle := idle_chat(flow_of(site)) if site.option("stable", True) else _ARIA_TEMPLATE:
        return obstacle
    if name := site.option("name"):
        stem, counter = sanitize(str(name).removesuffix(".aria.yml")), ""
    else:
        # The page object numbers these itself, under the test's own title alone.
        title = sanitize(site.test.declaration.title).strip("-") or "messages"
        stem, counter = f"{title}-{site.counters.get('messages', 0) + 1}", "messages"
    path = site.context.playwright.snapshot_path(site.test.spec.path, stem, ".aria.yml", site.test.titles)
    rows = f"await {chat_helper(site, 'transcript')}"
    if site.option("normalizeVersionNumbers"):
        rows = f"{site.name('withoutVersionNumbers')}({rows})"
    return Rewrite(
        f"expect({rows}).toMatchSnapshot()", _ROWS, Snapshot(path, "messages", counter), None, (_TRANSCRIPT,)
    )

"""Snapshots are recorded afresh. Each names the Playwright baseline that `--verify` compares it with."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from migrator.codemod.mapping.api import EXACT, Check, Outcome, Rewrite, Site, Snapshot, rule
from migrator.codemod.mapping.baselines import text_snapshot
from migrator.codemod.mapping.gaps import Obstacle, workaround
from migrator.codemod.reader.playwright_config import sanitize
from migrator.codemod.reader.scope import Call, all_calls
from migrator.codemod.syntax.literals import Code, literal
from migrator.codemod.syntax.tree import Node
from migrator.rules.dyad.baseline_facts import Changes, ModelRequest, read_app_files, read_dump, text_of
from migrator.rules.dyad.chat_state import NO_CHAT, chat_helper, finish_turn, flow_of, helper, idle_chat
from migrator.rules.dyad.checkout import APP_FIXTURES, PNPM_WORKSPACE, SCAFFOLD

_ROWS = Check(
    "projected",
    "the test sees the chat's rows (role, content, approval state, version), not its tool cards and buttons",
)
# The cookbook prescribes these three. Section 5 masks the descriptions and forbids pasting the fixtures'
# text. Section 4 takes the harness's files, among which no preview has run, as equal to Playwright's.
# It does not prescribe the rows: it sends checks on the rendered chat to the hybrid harness.
_NO_DESCRIPTIONS = "the test does not see the tools' descriptions, which the harness masks"
_NO_FIXTURE_EDITS = "the test does not see edits to the scaffold or fixture app, whose files it compares with"
_NO_WORKSPACE_FILE = f"the test does not see {PNPM_WORKSPACE}, which only running the app's preview writes"
_FIXTURE_MASK = workaround(
    "fixture-mask",
    "the harness shows each file of the app in full, so support code masks what the fixture contains",
    "Let getServerDump and getAppFiles mask the files that equal the fixture's.",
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
    "`snapshotMessages({ stable: false })` compares an aria snapshot, which needs a DOM",
    "Use the DOM target.",
)
# A longer list is easier to read in the snapshot, which folds large folders.
_MOST_LISTED_FILES = 20


@rule("snapshot-dump", calls=["po.snapshotServerDump"], positional=1, options=["name", "dumpIndex"])
def snapshot_dump(site: Site) -> Outcome:
    """The request that the model received, with the harness's masks and a line for each file and tool.

    The model and the files in the context are asserted as the baseline has them. `--verify` compares the
    whole, unmasked request with the baseline.

    Before:
        await po.sendPrompt("[dump]");
        await po.snapshotServerDump("request");

    After:
        const dump = serverDump(harness, { type: "request", fixtures: ["scaffold"] });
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
    snapshot, is_request = text_snapshot(site, site.option("name")), kind == "request"
    baseline = _baseline(site, snapshot)
    request = None if baseline is None else read_dump(baseline, is_request=is_request)
    workarounds = [_CHAT_DUMPS] if flow.has_other_dumps else []
    if request and not request.files and not is_request:
        code = f"expect({site.harness}.getServerDump({literal(options)}).text).toMatchSnapshot()"
        check = EXACT
    else:
        dump = helper(site, "serverDump", literal(options | {"fixtures": _fixtures(site)}))
        code, snapshot = _dump_checks(site, dump, request, is_request), replace(snapshot, is_masked=True)
        check = _narrowed(
            _NO_DESCRIPTIONS if (request.has_tools if request else is_request) else "",
            _NO_FIXTURE_EDITS if not request or request.files else "",
        )
        workarounds.append(_FIXTURE_MASK)
    state = replace(flow, is_streaming=False)
    return Rewrite(finish_turn(site) + code, check, snapshot, state, tuple(workarounds))


def _dump_checks(site: Site, call: str, request: ModelRequest | None, is_request: bool) -> str:
    places = list(dict.fromkeys(_place(each) for each in _calls(site) if each.name == site.call.name))
    number = places.index(_place(site.call)) + 1
    dump = site.name(f"dump{number}" if len(places) > 1 else "dump")
    lines = [f"const {dump} = {call}"]
    if request and request.model:
        lines.append(f"expect({dump}.model).toBe({literal(request.model)})")
    elif is_request:
        lines.append(f'expect({dump}.model).toMatchSnapshot("model")')
    if request and 0 < len(request.files) <= _MOST_LISTED_FILES:
        lines.append(f"expect({dump}.files).toEqual({literal(request.files)})")
    return ";\n".join([*lines, f"expect({dump}.text).toMatchSnapshot()"])


@rule("snapshot-app-files", calls=["po.snapshotAppFiles"], options=["name", "files"])
def snapshot_app_files(site: Site) -> Outcome:
    """The files that the call names, or else how the app differs from the folder that it was copied from.

    What the baseline shows as written or deleted is also asserted, file by file. `--verify` compares the
    whole tree with the baseline.

    Before:
        await po.sendPrompt("hi");
        await po.snapshotAppFiles({ name: "after" });

    After:
        expect(await appChanges(harness, "scaffold")).toMatchSnapshot();
    """
    flow, name, files = flow_of(site), site.option("name"), site.option("files")
    if flow.app_count != 1 and not (flow.app_count and flow.uses_apps_folder):
        return _OTHER_APP_FILES if flow.app_count else NO_CHAT
    snapshot = text_snapshot(site, f"{name}.txt" if name else "", "app-files")
    fixture, baseline = _fixtures(site)[0], _baseline(site, snapshot)
    changes = read_app_files(baseline, site.context.project.root / fixture, files) if baseline else None
    if files is None:
        view, snapshot = helper(site, "appChanges", literal(fixture)), replace(snapshot, is_masked=True)
        lacks_workspace = flow.checkout.contains(snapshot.path, f"=== {PNPM_WORKSPACE} ===")
        check = _narrowed(_NO_FIXTURE_EDITS, _NO_WORKSPACE_FILE if lacks_workspace else "")
    else:
        view = helper(site, "appFiles", literal(files))
        # A test that names this file is about that file, and the cookbook does not allow dropping it.
        check = Check("projected", _NO_WORKSPACE_FILE) if PNPM_WORKSPACE in files else EXACT
    lines = [f"expect(await {view}).toMatchSnapshot()", *(_file_checks(site, changes) if changes else ())]
    return Rewrite(
        finish_turn(site) + ";\n".join(lines),
        check,
        snapshot,
        replace(flow, is_streaming=False),
        (_FIXTURE_MASK,) if snapshot.is_masked else (),
    )


def _file_checks(site: Site, changes: Changes) -> Iterator[str]:
    if len(changes.written) + len(changes.absent) > _MOST_LISTED_FILES:
        return
    for path, line in changes.written.items():
        if line:
            yield f"expect({site.harness}.readAppFile({literal(path)})).toContain({literal(line)})"
        else:
            yield f"expect({site.harness}.appFileExists({literal(path)})).toBe(true)"
    for path in changes.absent:
        yield f"expect({site.harness}.appFileExists({literal(path)})).toBe(false)"
    # A copied app may have no history.
    if not flow_of(site).has_changed_app and _was_committed(site, changes):
        yield f"expect({site.harness}.gitLog().length).toBeGreaterThan(1)"


def _was_committed(site: Site, changes: Changes) -> bool:
    """Whether a scripted reply wrote one of the files where git sees it. The app commits what a turn does."""
    from pathspec import GitIgnoreSpec

    checkout = flow_of(site).checkout
    ignored = GitIgnoreSpec.from_lines(checkout.text(f"{_fixtures(site)[0]}/.gitignore").splitlines())
    paths = (checkout.reply_fixture(prompt) for prompt in _first_arguments(site, "sendPrompt"))
    replies = "\n".join(checkout.text(path) for path in paths if path and checkout.has_file(path))
    return any(
        line and line in replies and path in replies and not ignored.match_file(path)
        for path, line in changes.written.items()
    )


def _narrowed(*notes: str) -> Check:
    note = "; ".join(filter(None, notes))
    return Check("projected", note, prescribed=True) if note else EXACT


def _baseline(site: Site, snapshot: Snapshot) -> str | None:
    """None if there is no baseline, or if the line runs more than once and so may have several."""
    times = _times_run(site.test.calls, _place(site.call), {})
    return text_of(site.context.project.root / snapshot.path) if times == 1 else None


def _times_run(calls: Sequence[Call], place: tuple[str, Node], known: dict[Call, int]) -> int:
    for call in calls:
        if call not in known:
            known[call] = 1 if _place(call) == place else _times_run(call.children, place, known)
    return sum(known[call] for call in calls)


def _fixtures(site: Site) -> list[str]:
    """The folders that the test's apps may have been copied from."""
    flow = flow_of(site)
    names = [] if flow.first_app is None else [flow.first_app]
    if flow.app_count > len(names):
        names += [*_first_arguments(site, "importApp"), ""]
    folders = list(dict.fromkeys(f"{APP_FIXTURES}/{name}" if name else SCAFFOLD for name in names))
    return [folder for folder in folders if site.context.project.has(folder)] or folders


def _first_arguments(site: Site, method: str) -> list[str]:
    given = (call.args[0] for call in _calls(site) if call.member == method and call.args)
    return [each for each in given if isinstance(each, str)]


def _calls(site: Site) -> Iterator[Call]:
    return all_calls(site.test.calls)


def _place(call: Call) -> tuple[str, Node]:
    return call.file, call.node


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
        # The page object numbers unnamed snapshots itself, under the test's own title alone.
        title = sanitize(site.test.declaration.title).strip("-") or "messages"
        stem, counter = f"{title}-{site.counters.get('messages', 0) + 1}", "messages"
    path = site.context.playwright.snapshot_path(site.test.spec.path, stem, ".aria.yml", site.test.titles)
    rows = f"await {chat_helper(site, 'transcript')}"
    if site.option("normalizeVersionNumbers"):
        rows = f"{site.name('withoutVersionNumbers')}({rows})"
    return Rewrite(
        f"expect({rows}).toMatchSnapshot()", _ROWS, Snapshot(path, "messages", counter), None, (_TRANSCRIPT,)
    )

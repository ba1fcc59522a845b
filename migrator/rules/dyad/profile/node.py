"""The node target on the cookbook's chat-flow harness."""

from __future__ import annotations

import posixpath
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache

from migrator.codemod.imports.resolver import relative_specifier
from migrator.codemod.mapping.api import Outcome, Rewrite, Site
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.custom.loading import registry_for
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.mapping.obstacles import NEEDS_DOM, READS_BACK
from migrator.codemod.mapping.registry import Registry, built_in
from migrator.codemod.planning.backend import PlannedApp
from migrator.codemod.planning.node.backend import NodeBackend, Shell
from migrator.codemod.planning.node.draft import Draft
from migrator.codemod.planning.node.rewriter import CHECKING_METHODS, Rewriter
from migrator.codemod.planning.rendering import render
from migrator.codemod.reader.fixtures import FixtureRun
from migrator.codemod.reader.loader import Namespace
from migrator.codemod.reader.scope import Call, all_calls
from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.syntax.literals import Code, literal
from migrator.model import Gap
from migrator.rules.dyad import set_up
from migrator.rules.dyad.chat_state import WRONG_PAGE, Flow
from migrator.rules.dyad.checkout import APP_FIXTURES, SCAFFOLD, Checkout
from migrator.rules.dyad.folders import needs_apps_folder
from migrator.rules.dyad.profile.data_folder import map_data_folder
from migrator.rules.dyad.profile.launch import read_launch
from migrator.rules.dyad.profile.pending_ui_actions import interrupts, is_unfinished
from migrator.rules.dyad.profile.read_backs import review_assertion

_HIDDEN_CHECK = Obstacle(
    "check-in-action",
    "rule",
    "{}, a check that its rule would drop",
    "Make the check in the test itself, or use the DOM target.",
)
_PRELOAD_CHANNELS = "src/ipc/preload/channels.ts"
_VERSION_HANDLERS = "src/ipc/handlers/version_handlers.ts"


@cache
def chat_flow_actions() -> frozenset[str]:
    """The page-object calls that act on the app, as opposed to the calls that check it."""
    calls = (call for rule in built_in("dyad") for call in rule.calls)
    return frozenset(call for call in calls if not call.rpartition(".")[2].startswith(("snapshot", "is")))


class ChatFlowNode(NodeBackend):
    helper_index = "chat_support.ts"
    helper_folders = ("vitest/node", "dyad/node")
    preamble_names = frozenset({"h", "setupChatFlowHarness", "ChatFlowHarness"})

    def __init__(self, context: Context, profile: PlannedApp) -> None:
        super().__init__(context, profile)
        self.checkout = Checkout(context)

    @cached_property
    def registry(self) -> Registry:
        return registry_for(self.context, self.profile.rule_families)

    def starting_states(self, test: SourceTest) -> Sequence[Flow]:
        launch = read_launch(test)
        flow = Flow(self.checkout, launch.env, launch.url_env, launch_gaps=tuple(launch.gaps))
        flow = replace(flow, uses_apps_folder=needs_apps_folder(test.calls))
        return [flow, replace(flow, names_chat=True, has_other_dumps=True)]

    def stands_in_for(self, run: FixtureRun, test: SourceTest) -> bool:
        """The fixtures that the helpers define together with `po` launch the app. None may assert."""
        if run.name == "electronConfig":
            return True
        layer = test.declaration.api.fixtures.get("po")
        while layer and layer.shadowed:
            layer = layer.shadowed
        if not layer or not run.fixture or run.fixture.node != layer.node:
            return False
        return not any(
            call.is_matcher or (call.is_method and call.name.startswith("po.")) for call in run.calls
        )

    def review(self, site: Site, outcome: Outcome) -> Outcome:
        if not isinstance(outcome, Rewrite):
            return outcome
        if site.call.is_method and not outcome.check and (inner := _checking_method(site.call.children)):
            return _HIDDEN_CHECK.saying(f"`{site.call.name}` also calls `{inner}`")
        return interrupts(site, outcome) or review_assertion(site, outcome)

    def finish(self, rewriter: Rewriter) -> Iterable[Gap]:
        flow: Flow = rewriter.state
        at = rewriter.test.declaration.call
        yield from flow.launch_gaps
        if flow.uses_apps_folder:
            map_data_folder(rewriter)
        if is_unfinished(flow):
            yield NEEDS_DOM.at(at)
        if flow.unused_setting:
            yield flow.unused_setting
        if flow.asks_before_app:
            yield WRONG_PAGE.saying(
                "the test makes an IPC call before it has an app, and the harness always has one"
            ).at(at)
        if not flow.app_count and not rewriter.ledger:
            yield READS_BACK.at(at)

    def process_key(self, draft: Draft) -> Hashable:
        flow: Flow = draft.state
        # The app caches its environment on first use, the fake server's port included.
        is_alone = flow.needs_own_process or flow.url_env
        return id(draft) if is_alone else (flow.uses_apps_folder, *flow.env.items())

    def preamble(self, first: Draft) -> str:
        return render(self.project, "chat_flow_preamble.ts.j2").rstrip("\n")

    def hoisted(self, first: Draft) -> str:
        lines = [f"  {_env(name)} = {literal(value)};" for name, value in first.state.env.items()]
        return (
            "\n".join(["// As the Electron fixture sets them.", "vi.hoisted(() => {", *lines, "});"])
            if lines
            else ""
        )

    def shell(self, draft: Draft) -> Shell:
        flow: Flow = draft.state
        harness = draft.use("harness")
        own_app = None if flow.uses_apps_folder else flow.first_app
        is_new = own_app == ""
        fixture = posixpath.relpath(f"/{SCAFFOLD}", f"/{APP_FIXTURES}") if is_new else own_app
        options = {"electronMock": Code("h"), **({"fixtureApp": fixture} if fixture else {}), **flow.options}
        if not flow.is_set_up and "selectedModel" not in options:
            options["selectedModel"] = set_up.AUTO_MODEL
        start = {"chatMode": flow.first_mode if flow.app_count else flow.home_mode} | (
            {"newApp": True} if is_new else {}
        )
        setup = [f"{harness} = await setupChatFlowHarness({literal(options)});"]
        setup += [
            f"{_env(name)} = {harness}.fakeLlmUrl + {literal(path)};" for name, path in flow.url_env.items()
        ]
        setup.append(f"await {draft.use('startApp')}({harness}, {literal(start)});")
        if flow.uses_apps_folder:
            setup.append(f"await {draft.use('startWithoutApp')}({harness});")
        variables, teardown = [f"let {harness}: ChatFlowHarness;"], [f"await {harness}?.dispose();"]
        if chat := draft.names.get("chat"):
            variables.append(f"let {chat}: {draft.use('Chat')};")
            setup.append(f"{chat} = {harness};")
        if turn := draft.names.get("turn"):
            variables.append(f"let {turn}: {draft.use('Turn')};")
            if flow.is_streaming:
                draft.bodies["test"][0] += f"\n{_indent_of(draft)}{draft.use('expectSuccess')}(await {turn});"
        return Shell("\n".join(variables), "\n".join(setup), "\n".join(teardown))

    def specifier(self, importer: str, file: str) -> str:
        # The preamble already depends on the `@/` alias.
        return (
            "@/" + file.removeprefix("src/").removesuffix(".ts")
            if file.startswith("src/")
            else super().specifier(importer, file)
        )

    def helper_sources(self) -> dict[str, str]:
        if own := self.project.config.glue.get("node"):
            specifier = literal(relative_specifier(f"{self.profile.support_dir}/app_glue.ts", own))
            # The index can re-export only a name that is listed explicitly.
            glue = f"export * from {specifier};\nexport {{ AI_RULES_PROMPT }} from {specifier};\n"
        else:
            glue = render(
                self.project,
                "dyad_glue.ts.j2",
                ai_rules_prompt=self._ai_rules_prompt(),
                lists_channels="export const VALID_INVOKE_CHANNELS" in self.checkout.text(_PRELOAD_CHANNELS),
                reverts_through_service="export const versionPreviewHandlerService"
                in self.checkout.text(_VERSION_HANDLERS),
            )
        return super().helper_sources() | {"app_glue.ts": glue}

    def _ai_rules_prompt(self) -> object:
        """Read from the dialog that sends it, since importing that module would load the whole UI."""
        dialog = "src/components/ImportAppDialog.tsx"
        if not self.project.has(dialog):
            return None
        loader = self.context.reader.loader
        loader.machine.steps = 0
        prompt = loader.exported(Namespace(loader.parse(dialog)), "AI_RULES_PROMPT")
        return prompt if isinstance(prompt, str) else None


@lru_cache(maxsize=256)
def _checking_method(calls: tuple[Call, ...]) -> str:
    """The first asserting method, at any depth. Cached, since tests share a method's trace."""
    methods = (call for call in all_calls(calls) if call.is_method)
    return next((call.name for call in methods if call.member.startswith(CHECKING_METHODS)), "")


def _env(name: str) -> str:
    return f"process.env.{name}" if name.isidentifier() else f"process.env[{literal(name)}]"


def _indent_of(draft: Draft) -> str:
    first = draft.bodies["test"][0]
    return first[: len(first) - len(first.lstrip())]

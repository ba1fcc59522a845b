"""Loads the app's first page as a migrated test would, and says what breaks."""

import posixpath
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from migrator.errors import InputError
from migrator.planning.support import copy_for
from migrator.profiles.base import Finding
from migrator.profiles.vite.app import SETTINGS_MODULE, ViteApp
from migrator.profiles.vite.back_ends import loopback_origins
from migrator.project.paths import files_under
from migrator.runners import environment, toolchain
from migrator.runners.options import VerifyOptions
from migrator.runners.vitest import SEE_DOCTOR, Vitest
from migrator.verify.store import Store

_CONFIG = f"""\
import {{ settings }} from "./support/{SETTINGS_MODULE}.ts";
import {{ migratedTests }} from "./support/spa/vitest.ts";

const inRoot = new URL("../../vitest.config.mts", import.meta.url);
const inOneProject = {{ ...settings, playwrightProjects: undefined, takesAllProjects: false }};
export default migratedTests(inOneProject, inRoot.href);
"""
_TEST = """\
import "./support/spa/index.ts";
import { writeFileSync } from "node:fs";
import { test } from "@playwright/test";

test("first page", async ({ migrateTrial }) => {
  test.setTimeout(120_000);
  writeFileSync(new URL("facts.json", import.meta.url), JSON.stringify(await migrateTrial()));
});
"""
_ROUTES = re.compile(rb"\.route(FromHAR)?\(")
_SHOWN = 3


class _Facts(msgspec.Struct, rename="camel"):
    """runtime/src/spa/trial.ts describes them."""

    address: str = ""
    status: int = 0
    is_blank: bool = False
    errors: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    unserved: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()
    proxies: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trial:
    findings: list[Finding]
    # Origins on this machine that the app turned to, and that `backends` lacks.
    unlisted: list[str]
    # Whether the page itself broke, with all of its requests answered.
    blames_emulator: bool

    @property
    def is_fine(self) -> bool:
        return all(finding.ok for finding in self.findings)


def run_trial(profile: ViteApp) -> Trial:
    facts, failure = _run(profile)
    # A set-up project tells of its requests only in its failure.
    refused = [
        *facts.refused,
        *re.findall(r"(?m)^ +(http\S+(?: \(.*\))?)$", failure.partition("`backends`")[2]),
    ]
    targets = [re.sub(r".* \(proxied to (.*)\)", r"\1", each) for each in refused if "(no answer" not in each]
    listed = profile.project.config.pages.backends
    unlisted = [each for each in loopback_origins([*targets, *facts.proxies]) if each not in listed]
    findings = list(_findings(profile, facts, failure, refused, targets))
    is_broken = facts.is_blank or bool(facts.errors) or "on the emulator" in failure
    lacks_server = bool(loopback_origins(refused) or facts.unserved or facts.failed)
    return Trial(findings, unlisted, is_broken and not lacks_server)


def _run(profile: ViteApp) -> tuple[_Facts, str]:
    """In a folder of its own, with today's settings, so that it needs no migrated test and changes none."""
    project = profile.project
    node = toolchain.find_node(project.root)
    if node is None:
        return _Facts(), "Node is not on PATH."
    Store(project.root).prepare()
    with tempfile.TemporaryDirectory(prefix="trial-", dir=project.root / ".migrate") as scratch:
        folder = f".migrate/{Path(scratch).name}"
        moved = replace(project.config, output_dir=folder, support_dir="", glue={})
        own = type(profile)(replace(project, config=moved))
        support = [file for backend in own.backends(own.context()) for file in backend.support_files()]
        test, config = f"{folder}/page.migrated.mjs", f"{folder}/vitest.config.mts"
        files = {file.path: file.content for file in (*support, *copy_for(own.support_dir, support))}
        for path, text in {**files, test: _TEST, config: _CONFIG}.items():
            (project.root / path).parent.mkdir(parents=True, exist_ok=True)
            (project.root / path).write_text(text, encoding="utf-8")
        settings, isolated = environment.settings(own.verify_env()), not own.starts_users_server
        args = ("--config", config)
        vitest = Vitest(project.root, node, args, settings, VerifyOptions(), own.support_dir, isolated)
        try:
            failure = dict(vitest.run({test: ""}))[test].failure(("first page",))
        except InputError as error:
            failure = error.message.removesuffix(SEE_DOCTOR).removeprefix("vitest could not start: ")
        written = Path(scratch, "facts.json")
        facts = msgspec.json.decode(written.read_bytes(), type=_Facts) if written.exists() else _Facts()
    failure = re.sub(rf"{re.escape(folder)}/\S+:\d+: ", "", failure).removeprefix("Error: ")
    return facts, environment.without_secrets(failure).strip()


def _findings(
    profile: ViteApp, facts: _Facts, failure: str, refused: list[str], targets: list[str]
) -> Iterator[Finding]:
    table, engine = f"[{profile.name}]", profile.environment
    # What the first page lacks here, the tests may well give it.
    lacks_answers = bool(refused or facts.unserved or facts.failed)
    is_excused = bool(facts.address) and lacks_answers and _has_routes(profile)
    if_real = "Unless the tests' routes answer that: " if is_excused else ""
    if silent := loopback_origins([each for each in refused if "(no answer" in each]):
        message = f"The app asks {', '.join(silent)}, where nothing answers"
        yield Finding(is_excused, message, f"{if_real}Start it, as you do for Playwright.")
    if near := loopback_origins(targets):
        remedy = f"{if_real}Add it to `backends` under {table} in migrate.toml, and start it."
        yield Finding(is_excused, f"The app asks {', '.join(near)}, which is not among its back ends", remedy)
    if far := [each for each in targets if not loopback_origins([each])]:
        remedy = (
            f"If the tests need that, point the app at a server on this machine, with `env` under {table}."
        )
        yield Finding(True, f"The app asks {_some(far)}, but no request leaves this machine", remedy)
    if facts.failed and not refused:
        message = f"The app gets a server error from {_some(list(facts.failed))}"
        yield Finding(is_excused, message, f"{if_real}Start the back end, or see its log.")
    if facts.unserved:
        remedy = 'Name the Vite plugin that serves it in `server_plugins`, or set `profile = "web"`.'
        is_harmless = is_excused or not (facts.is_blank or facts.errors)
        yield Finding(is_harmless, f"Nothing serves {_some(list(facts.unserved))}", if_real + remedy)

    other = "happy-dom" if engine == "jsdom" else "jsdom"
    setting = f'`environment = "{other}"` under {table}'
    switch = f"If it works in a browser, set {setting}, and run `migrate init --install`."
    remedy = "See to its requests first." if lacks_answers else switch
    page = f"The first page, {facts.address},"
    if not facts.address and not failure:
        yield Finding(True, "No page was tried, since the Playwright config names no address")
    elif not facts.address:
        remedy = remedy if "on the emulator" in failure else "Put that right, and run `migrate doctor` again."
        yield Finding(False, f"The first page was not reached: {failure}", remedy)
    elif facts.status >= 500:
        yield Finding(False, f"{page} has the status {facts.status}", "See the server's log.")
    elif facts.errors or failure:
        errors = environment.without_secrets("\n".join(facts.errors[:_SHOWN])) or failure
        yield Finding(is_excused, f"{page} breaks on {engine}:\n{errors}", remedy)
    elif facts.status >= 400:
        yield Finding(True, f"{page} has the status {facts.status}, so it says little about the app")
    elif facts.is_blank:
        yield Finding(is_excused, f"{page} stays blank on {engine}", remedy)
    else:
        yield Finding(True, f"{page} renders on {engine}")


def _some(addresses: list[str]) -> str:
    """Without their queries, which may hold keys."""
    return ", ".join(list(dict.fromkeys(each.partition("?")[0] for each in addresses))[:_SHOWN])


def _has_routes(profile: ViteApp) -> bool:
    """Only a guess, which turns a problem into advice."""
    folder = profile.project.root / posixpath.normpath(profile.context().playwright.test_dir)
    files = files_under(folder, endings=("js", "ts", "jsx", "tsx"))
    return any(_ROUTES.search(file.read_bytes()) for file in files if file.is_file())

"""The team's command that starts Playwright, and the job that our runtime finds in it."""

import json
import os
import shlex
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from migrator.errors import InputError
from migrator.model import LockEntry
from migrator.project import packages
from migrator.project.checkout import Project
from migrator.project.paths import real, upwards
from migrator.project.playwright_config_path import config_arguments
from migrator.runtime import package

JOB_OPTION = "--conditions=migrate-job:"
NOT_JOINED = (
    "`{}` did not start `playwright test` in a Node process that inherits NODE_OPTIONS. "
    "In a container, run migrate inside it; with Bun, leave out `--bun`."
)


@dataclass(frozen=True)
class Command:
    words: Sequence[str]
    folder: Path
    # Folders that go before PATH.
    programs: Sequence[Path] = ()

    def __str__(self) -> str:
        return shlex.join(self.words)

    def environment(self, variables: Mapping[str, str]) -> dict[str, str]:
        folders = [*map(str, self.programs), variables.get("PATH", os.defpath)]
        return {**variables, "PATH": os.pathsep.join(folders)}

    def executable(self) -> list[str]:
        name, *arguments = self.words
        program = shutil.which(self.folder / name if os.path.dirname(name) else name)
        if not program:
            raise InputError(f"cannot run `{self}`: {name} is not a program here, or on PATH")
        return [os.path.abspath(program), *arguments]


def command_of(project: Project, given: Sequence[str]) -> Command:
    root = project.root
    if given:
        return Command(given, Path.cwd())
    if project.config.playwright_command:
        return Command(project.config.playwright_command, root)
    arguments = ["test", *config_arguments(root)]
    if installed := packages.package_dir(root, "@playwright/test") or packages.package_dir(
        root, "playwright"
    ):
        # As under `npx`, where a `webServer` may name `vite` or `next`.
        programs = [folder / "node_modules/.bin" for folder in upwards(root)]
        return Command(["node", os.path.relpath(installed / "cli.js", root), *arguments], root, programs)
    if any((folder / ".pnp.cjs").is_file() for folder in upwards(root)):
        return Command(["yarn", "playwright", *arguments], root)
    raise InputError(
        f"@playwright/test is not installed in {root}. Install the project's dependencies, "
        "or name the command that runs Playwright after `--`."
    )


def proofs_of(root: Path, entries: Iterable[LockEntry]) -> list[dict[str, object]]:
    return [asdict(entry) | {"spec": str(real(root / entry.spec))} for entry in entries]


def preloading(scratch: Path, variables: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """Variables that point each Node process to `scratch`/job.json, and the NODE_OPTIONS entry for that.

    Task runners pass NODE_OPTIONS on, and may drop a variable of our own.
    """
    # A condition that no package knows changes nothing, and NODE_OPTIONS allows the flag.
    job = f"{JOB_OPTION}{quote(str(scratch / 'job.json'))}"
    option = f"{require_option(package.emulator() / 'preload.cjs')} {job}"
    return {**variables, "NODE_OPTIONS": f"{variables.get('NODE_OPTIONS', '')} {option}".strip()}, option


def require_option(script: Path) -> str:
    return f"--require={json.dumps(script.as_posix(), ensure_ascii=False)}"

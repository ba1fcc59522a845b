"""Adds the runtime's tarball and other test dependencies to a project, with its own package manager."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from nodesemver import gt, valid  # type: ignore[import-untyped]

from migrator.codemod.install.required_packages import RequiredPackages, manager_major
from migrator.codemod.output.writer import WriteError, Writer
from migrator.errors import InputError
from migrator.playwright import toolchain
from migrator.project import dockerfile_check, package_locks
from migrator.project.checkout import Project
from migrator.project.files import read_exactly, saved_like
from migrator.project.packages import (
    LOCK_FILES,
    dependencies,
    manifest,
    package_dir,
    package_manager,
)
from migrator.project.paths import upwards
from migrator.runtime import package

COMMAND = "migrate init --install"
_PNPM_SETTINGS = "pnpm-workspace.yaml"
State = Literal["undeclared", "missing", "older", "current", "newer"]


def state(project: Project) -> State:
    """Compares the project's runtime with this tool's. Another build of the same version is "older"."""
    source = dependencies(project.root).get(package.NAME)
    if source is None:
        return "undeclared"
    folder = package_dir(project.root, package.NAME)
    if not folder or (source.endswith(".tgz") and not project.has(source.removeprefix("file:"))):
        return "missing"
    installed, own = manifest(folder), package.manifest()
    version = str(installed.get("version"))
    if valid(version, loose=True) and valid(own["version"], loose=True) and gt(version, own["version"], True):
        return "newer"
    is_same = version == own["version"] and installed.get("build") == own["build"]
    return "current" if is_same and own["version"] in source else "older"


def command(project: Project, wanted: RequiredPackages) -> list[str]:
    manager, name = package_manager(project.root), package.tarball_name()
    runtime = [f"{package.NAME}@file:{name}"] if wanted.with_runtime else []
    return [manager, "add", "-D", *_options(project, manager), *runtime, *wanted.additions]


def _options(project: Project, manager: str) -> Iterator[str]:
    if manager == "npm":
        # NODE_ENV=production would leave out the very packages that are added.
        yield "--include=dev"
        # Otherwise npm upgrades a locked package whenever one newer version satisfies all its dependents.
        yield "--install-strategy=shallow"
    if manager == "yarn" and "workspaces" in manifest(project.root) and manager_major(project) == 1:
        yield "--ignore-workspace-root-check"
    if manager == "pnpm":
        if project.has(_PNPM_SETTINGS):
            yield "--workspace-root"
        # From pnpm 11 on, an install fails until the project allows or denies each install script. esbuild
        # works without its script, but only pnpm 12 can deny a script.
        settings = (folder / _PNPM_SETTINGS for folder in upwards(project.root))
        is_ruled = any(file.is_file() and b"esbuild" in file.read_bytes() for file in settings)
        if not is_ruled and (major := manager_major(project)) >= 11:
            yield "--allow-build=esbuild" if major == 11 else "--allow-build=!esbuild"


def install(project: Project, writer: Writer, wanted: RequiredPackages) -> None:
    """Installs everything, or leaves the project's files unchanged."""
    words, name = command(project, wanted), package.tarball_name()
    earlier = dependencies(project.root).get(package.NAME, "").removeprefix("file:").removeprefix("./")
    with restored_on_failure(project, [name]):
        if wanted.with_runtime:
            writer.write(name, package.tarball().decode("utf-8", "surrogateescape"))
        run_manager(project, writer, words)
    if not wanted.with_runtime:
        return
    if earlier != name and re.fullmatch(rf"{package.NAME}-[\w.+-]+\.tgz", earlier):
        writer.delete(earlier)
    _keep_in_git(project, writer, name)


def removal(project: Project) -> list[str]:
    """The command that uninstalls the runtime; empty for a project without the runtime."""
    manager = package_manager(project.root)
    options = [each for each in _options(project, manager) if not each.startswith("--allow-build")]
    return [manager, "remove", *options, package.NAME] if package.NAME in dependencies(project.root) else []


def run_manager(project: Project, writer: Writer, words: Sequence[str]) -> None:
    """Raises if the command fails or changes a locked version. Call within `restored_on_failure`."""
    program = shutil.which(words[0])
    if not program:
        raise InputError(f"the project uses {words[0]}, which is not on PATH")
    for path in ("package.json", *filter(project.has, LOCK_FILES)):
        if reason := writer.refusal(path):
            raise WriteError(reason, path)
    locked = _locked(project)
    done = subprocess.run(
        [program, *words[1:]],
        cwd=project.root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        said = "\n".join(done.stdout.strip().splitlines()[-30:])
        raise InputError(
            f"`{shlex.join(words)}` failed; package.json and the lock file are as they were.\n{said}"
        )
    if changes := package_locks.moved(locked, _locked(project)):
        listed = ", ".join(f"{each} from {old} to {new}" for each, old, new in changes)
        raise InputError(
            f"nothing was done, because `{shlex.join(words)}` changed {listed}. package.json and the "
            f"lock file are as they were: run `{words[0]} install` to put node_modules back too. "
            f"Make that update in a change of its own, then run `{COMMAND}` again."
        )


def _locked(project: Project) -> set[package_locks.Resolution]:
    """The locked versions, except the runtime's and those of packages that only the runtime needs."""
    manager = package_manager(project.root)
    files = (
        at / name for at in upwards(project.root) for name, tool in LOCK_FILES.items() if tool == manager
    )
    file = next(filter(Path.is_file, files), None)
    if file is None:
        return set()
    text = toolchain.ask(file.parent, "bun", file.name) if file.name == "bun.lockb" else read_exactly(file)
    try:
        found = package_locks.resolutions(file.name, text or "")
    except ValueError as error:
        raise InputError(f"not a lock file that {manager} wrote: {error}", os.path.relpath(file)) from error
    return {each for each in found if package.NAME not in each[0] and each[1] != package.NAME}


def docker_steps(project: Project) -> list[str]:
    """What to add so that images still build, once the manifest names the tarball."""
    steps = []
    for remedy in dockerfile_check.remedies(project.root, f"{package.NAME}-*.tgz"):
        name = Path(os.path.relpath(remedy.file, project.root)).as_posix()
        place = f"before line {remedy.line} of {name}" if remedy.line else f"at the end of {name}"
        steps.append(f"Add this line {place}: {remedy.addition}")
    return steps


def _keep_in_git(project: Project, writer: Writer, name: str) -> None:
    """Installing a clone needs the tarball byte for byte. `*.tgz` and `* text` are common git rules."""

    def add(file: str, line: str) -> None:
        before = read_exactly(project.root / file) if project.has(file) else ""
        lines = [*before.removeprefix("\ufeff").splitlines(), line, ""]
        writer.write(file, saved_like(before, "\n".join(lines)))

    if toolchain.ask(project.root, "git", "check-ignore", name):
        add(".gitignore", f"!/{package.NAME}-*.tgz")
    said = toolchain.ask(project.root, "git", "check-attr", "text", "eol", "--", name) or ""
    if re.match(r".*: text: (set|unspecified\r?\n.*: eol: (lf|crlf))", said):
        add(".gitattributes", f"/{package.NAME}-*.tgz binary")


@contextmanager
def restored_on_failure(project: Project, paths: Sequence[str]) -> Iterator[None]:
    """Restores `paths` and the package manager's files. Bypasses the writer: a lock file may be higher up."""
    names = ("package.json", _PNPM_SETTINGS, *LOCK_FILES)
    files = [folder / each for folder in upwards(project.root) for each in names]
    files += (project.root / path for path in paths)

    def content(file: Path) -> bytes | None:
        return file.read_bytes() if file.is_file() else None

    before = {file: content(file) for file in files}
    try:
        yield
    except BaseException:
        for file, was in before.items():
            if was is None and file.is_file():
                file.unlink()
            elif was is not None and content(file) != was:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(was)
        raise

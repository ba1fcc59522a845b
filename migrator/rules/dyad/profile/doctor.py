"""What a chat-flow checkout needs to run tests. Each check applies only where the checkout has that need."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from migrator.codemod.profiles.checks import check_dependencies
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.tree import Source, kids, walk
from migrator.model import DoctorCheck
from migrator.playwright import toolchain
from migrator.project import packages
from migrator.project.checkout import Project

_FAKE_SERVER = "testing/fake-llm-server"
_HARNESS = "src/testing/chat_flow_harness.ts"
_ON_WINDOWS = sys.platform == "win32"
_VERIFY_DOES_IT = "--verify does this itself; a plain vitest run does not."

# Each probe loads the package's binary, which also detects a build for another Node or for Electron.
_NATIVE_PROBES = {
    "better-sqlite3": "new (require('better-sqlite3'))(':memory:').close()",
    "node-pty": "require('node-pty')",
}


def diagnose(project: Project) -> list[DoctorCheck]:
    root = project.root
    checks = (_fake_server, _native_modules, _electron, _bundled_git, _ripgrep, _default_branch, _git_pin)
    return [finding for check in checks for finding in check(root)]


def verify_env(project: Project) -> dict[str, str]:
    """Stand-ins for downloads that an install without scripts leaves out. The user's own values win."""
    root = project.root
    variables = {}
    if electron := _used(root, "electron"):
        # With this set, the package neither looks for its binary nor downloads it.
        variables["ELECTRON_OVERRIDE_DIST_PATH"] = os.environ.get(
            "ELECTRON_OVERRIDE_DIST_PATH", str(electron / "dist")
        )
    if dugite := _used(root, "dugite"):
        if chosen := os.environ.get("LOCAL_GIT_DIRECTORY"):
            variables["LOCAL_GIT_DIRECTORY"] = chosen
        elif not _git_in(dugite / "git"):
            variables |= _system_git(root)
    return variables


def missing_electron(root: Path) -> str:
    """Why the suite's own fixture cannot start the app; empty if no reason is known."""
    electron = _used(root, "electron")
    if electron is None or (electron / "path.txt").is_file():
        return ""
    override = os.environ.get("ELECTRON_OVERRIDE_DIST_PATH")
    if override and any((root / override).glob("[eE]lectron*")):
        return ""
    return "Electron has no binary. Install Electron, and build the app as you do for `npx playwright test`."


def _used(root: Path, name: str) -> Path | None:
    """An installed package that the project itself depends on."""
    return packages.package_dir(root, name) if name in packages.dependencies(root) else None


def _fake_server(root: Path) -> Iterator[DoctorCheck]:
    if packages.dependencies(root / _FAKE_SERVER):
        yield check_dependencies(root, _FAKE_SERVER)


def _native_modules(root: Path) -> Iterator[DoctorCheck]:
    for name, probe in _NATIVE_PROBES.items():
        if not (_used(root, name) and shutil.which("node")):
            continue
        if toolchain.ask(root, "node", "--input-type=commonjs", "-e", probe) is None:
            remedy = f"Run `npm rebuild {name}` with the Node that runs the tests."
            yield DoctorCheck(False, f"{name} is not compiled for this Node", remedy)
        else:
            yield DoctorCheck(True, f"{name} loads")


def _electron(root: Path) -> Iterator[DoctorCheck]:
    if not (electron := _used(root, "electron")):
        return
    if os.environ.get("ELECTRON_OVERRIDE_DIST_PATH"):
        yield DoctorCheck(True, "Electron needs no binary: ELECTRON_OVERRIDE_DIST_PATH is set")
    elif (electron / "path.txt").is_file() and (electron / "dist").is_dir():
        yield DoctorCheck(True, "Electron has its binary")
    else:
        remedy = f"Tests need no binary: set ELECTRON_OVERRIDE_DIST_PATH to any folder. {_VERIFY_DOES_IT}"
        yield DoctorCheck(False, "Electron has no binary, so importing it fails or starts a download", remedy)


def _bundled_git(root: Path) -> Iterator[DoctorCheck]:
    if not (dugite := _used(root, "dugite")):
        return
    chosen = os.environ.get("LOCAL_GIT_DIRECTORY")
    if _git_in(root / chosen if chosen else dugite / "git"):
        yield DoctorCheck(
            True, f"dugite uses the git in {chosen}" if chosen else "dugite has its bundled git"
        )
        return
    remedy = "Run `npm rebuild dugite` to download git."
    if system := _system_git(root):
        settings = " and ".join(f"{name}={value}" for name, value in system.items())
        remedy = f"Set {settings}." if chosen else f"Set {settings}. {_VERIFY_DOES_IT}"
    message = (
        f"LOCAL_GIT_DIRECTORY is {chosen}, which contains no git" if chosen else "dugite has no bundled git"
    )
    yield DoctorCheck(False, message, remedy)


def _git_in(folder: Path) -> bool:
    return (folder / ("cmd/git.exe" if _ON_WINDOWS else "bin/git")).is_file()


def _system_git(root: Path) -> dict[str, str]:
    git, helpers = shutil.which("git"), toolchain.ask(root, "git", "--exec-path")
    prefix = next(filter(_git_in, Path(git).resolve().parents), None) if git else None
    return {"LOCAL_GIT_DIRECTORY": str(prefix), "GIT_EXEC_PATH": helpers} if prefix and helpers else {}


def _ripgrep(root: Path) -> Iterator[DoctorCheck]:
    if not _used(root, "@vscode/ripgrep"):
        return
    # The app builds this path itself, whatever the package exports.
    binary = f"node_modules/@vscode/ripgrep/bin/{'rg.exe' if _ON_WINDOWS else 'rg'}"
    if (root / binary).is_file():
        yield DoctorCheck(True, "ripgrep has its binary")
    else:
        remedy = f"Run `npm rebuild @vscode/ripgrep` to download the binary, or copy your own rg to {binary}."
        yield DoctorCheck(False, "ripgrep has no binary", remedy)


def _default_branch(root: Path) -> Iterator[DoctorCheck]:
    if not shutil.which("git"):
        yield DoctorCheck(False, "git is not on PATH", "Install git.")
        return
    harness = root / _HARNESS
    # Only a `git init` with no further argument takes its branch from the user's settings.
    if not harness.is_file() or not _runs_plain_init(harness):
        return
    # Asked from outside the checkout, whose own settings do not reach the harness's repositories.
    branch = toolchain.ask(Path(root.anchor), "git", "config", "init.defaultBranch") or "master"
    if branch == "main":
        yield DoctorCheck(True, "New git repositories start on `main`, as the tests need")
    else:
        remedy = f"Run `git config --global init.defaultBranch main`. {_VERIFY_DOES_IT}"
        yield DoctorCheck(False, f"git's default branch is {branch}, but the app expects main", remedy)


def _runs_plain_init(harness: Path) -> bool:
    code = Source(harness.name, harness.read_text("utf-8", "replace")).root
    lists = (kids(node) for node in walk(code) if node.type in ("arguments", "array"))
    endings = (
        [string_value(each) for each in items[-2:] if each.type == "string"]
        for items in lists
        if items and items[-1].type == "string"
    )
    return any(words[-1] == "init" and words[0] != "-m" for words in endings)


def _git_pin(root: Path) -> Iterator[DoctorCheck]:
    """Reported only before the install, since the pin matters only then."""
    lock = root / "package-lock.json"
    if check_dependencies(root).ok or not lock.is_file():
        return
    if re.search(rb'"node_modules/@electron/node-gyp":\s*\{[^{}]*"resolved":\s*"git', lock.read_bytes()):
        yield DoctorCheck(
            False,
            "package-lock.json pins @electron/node-gyp to a git URL, so installing needs access to that host",
            "No test needs this package. If the host is unreachable, drop it from the lock file to install.",
        )

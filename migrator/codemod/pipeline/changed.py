"""`--changed REF`: the specs that a branch's changes can affect. When in doubt, selects all specs."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from migrator.codemod.imports.graph import Imports
from migrator.codemod.imports.resolver import Resolver
from migrator.codemod.output.inventory import Inventory, snapshot_of
from migrator.codemod.reader.playwright_config import read_playwright_config
from migrator.codemod.reader.spec_paths import Found, all_specs
from migrator.codemod.reader.specs import Reader
from migrator.codemod.reader.suite_files import SuiteFiles
from migrator.codemod.reader.values import UNDEFINED, Arr
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.git import Git, is_first_push
from migrator.project.paths import SCRIPT_SUFFIXES
from migrator.wording import count

# Relative to the top of the repository. Other documents, a changelog among them, may be part of the app.
_ABOUT_THE_REPOSITORY = re.compile(r"(README|CONTRIBUTING|CODE_OF_CONDUCT|LICEN[CS]E)(\.md|\.txt)?")
_MAY_LOAD = (*SCRIPT_SUFFIXES, ".vue", ".svelte", ".astro", ".html", "package.json")
_QUOTED = re.compile(r"""(?=["'`]([^"'`\n?]+)["'`?])""")
# An import, a file that is read or uploaded, or Playwright's `path` option, with more than a plain string.
_COMPUTED_LOAD = re.compile(
    r"""\b(?:(?:import|require|readFile\w*|set(?:Input)?Files)\(|path\s*:)(?!\s*["'][^"'\n]*["']\s*[,)}])"""
    r"|\bset(?:Input)?Files\([^)]*,|[{,]\s*path\s*[,}]|\.path\s*=[^=]"
    # These modules can open any file, under whatever name they are imported.
    r"""|["'](?:node:)?(?:fs|child_process|module|worker_threads|execa|fs-extra)(?:/\w+)?["']"""
)


def reached_since(project: Project, ref: str, found: Found, inventory: Inventory) -> Found:
    git = Git.at(project.root, "for --changed")
    if is_first_push(ref):
        return replace(
            found, notices=(*found.notices, "--changed selects every spec, since this is a first push.")
        )
    commit = git.commit(ref)
    base = commit and git.merge_base(commit)
    if not base:
        cause = "shares no commit with HEAD" if commit else "is not a commit"
        raise InputError(f"--changed: {ref!r} {cause} in this clone; fetch the ref with its history")
    changed = {path for each in git.diff(base) for path in (each.old_path, each.path)} | {*git.untracked()}
    reach, specs = _Reach(project, git, inventory), set[str]()
    for path in sorted(changed):
        if _ABOUT_THE_REPOSITORY.fullmatch(path) and not any(reach.users(reach.own(path))):
            continue
        if (reached := reach.specs(reach.own(path))) is None:
            notice = f"--changed selects every spec, since {reach.own(path)} may affect any of them."
            return replace(found, notices=(*found.notices, notice))
        specs |= reached
    kept = tuple(spec for spec in found.specs if spec in specs)
    notice = f"--changed selects {len(kept)} of {count(len(found.specs), 'spec')}."
    return replace(found, specs=kept, notices=(*found.notices, notice))


class _Reach:
    """Finds the specs that load a file of the test folders. Any other file counts as part of the app."""

    def __init__(self, project: Project, git: Git, inventory: Inventory) -> None:
        self._project, self._git = project, git
        self._resolver, suite = Resolver(project), SuiteFiles(project)
        self._folders = tuple(filter(None, suite.folders))
        specs = all_specs(project)
        self._set_ups = set(_set_ups(project, suite, specs))
        self._spec_of = {spec: spec for spec in specs}
        for path, file in inventory.files.items():
            self._spec_of |= dict.fromkeys((path, snapshot_of(path)), file.stamp.spec)

    def own(self, path_in_git: str) -> str:
        return Path(os.path.relpath(self._git.top / path_in_git, self._project.root)).as_posix()

    def specs(self, changed: str) -> set[str] | None:
        """The specs that a changed file affects; None means all."""
        # `migrate ... > report.json` has made its empty file before the run starts.
        file = self._project.root / changed
        if changed.endswith(".json") and file.is_file() and not file.stat().st_size:
            return set()
        folder, _, baseline = changed.rpartition("-snapshots/")
        pending = [folder if baseline and folder in self._spec_of else changed]
        for path in pending:
            users = list(self.users(path))
            is_helper = users and path.startswith(self._folders) and path.endswith(SCRIPT_SUFFIXES)
            if path in self._set_ups or self._is_linked(path) or not (path in self._spec_of or is_helper):
                return None
            users += self._computing_loads if is_helper else []
            pending += (user for user in users if user not in pending)
        return {self._spec_of[path] for path in pending if path in self._spec_of}

    def _is_linked(self, path: str) -> bool:
        """A symlink gives a file other names, which this search does not follow."""
        file = Path(os.path.realpath(self._project.root / path))
        return not self._link_targets.isdisjoint((file, *file.parents))

    @cached_property
    def _files(self) -> dict[str, Path]:
        paths = map(self.own, (*self._git.blobs(), *self._git.untracked()))
        return {path: self._project.root / path for path in paths}

    @cached_property
    def _link_targets(self) -> set[Path]:
        return {Path(os.path.realpath(file)) for file in self._files.values() if file.is_symlink()}

    @cached_property
    def _texts(self) -> dict[str, str]:
        imports = Imports(self._project)
        return {path: imports.text(path) for path in self._files if path.endswith(_MAY_LOAD)}

    @cached_property
    def _computing_loads(self) -> list[str]:
        """Test code that may load any helper."""
        tests = (path for path in self._texts if path in self._spec_of or path.startswith(self._folders))
        return [path for path in tests if _COMPUTED_LOAD.search(self._texts[path])]

    def users(self, path: str) -> Iterator[str]:
        """Files with a string that names `path`: an import, a `globalSetup`, a script tag or an alias."""
        stem = posixpath.splitext(path)[0].removesuffix("/index")
        name, tail = posixpath.basename(stem), "/".join(stem.split("/")[-2:])
        for user, text in self._texts.items():
            # "." and ".." name an index file.
            if user != path and (name in text or user.startswith(f"{stem}/")):
                strings = (each for each in _QUOTED.findall(text) if name in each or each.startswith("."))
                if any(tail in each or self._resolver.resolve(user, each) == path for each in strings):
                    yield user


def _set_ups(project: Project, suite: SuiteFiles, specs: Iterable[str]) -> Iterator[str]:
    """The specs of the Playwright projects that other projects depend on."""
    config = read_playwright_config(Reader(project))
    links = [
        each.props.get(key, UNDEFINED) for each in config.projects for key in ("dependencies", "teardown")
    ]
    names = [name for link in links for name in (link.items if isinstance(link, Arr) else [link])]
    is_unknown = any(name is not UNDEFINED and not isinstance(name, str) for name in names)
    for each in config.projects:
        if is_unknown or each.props.get("name") in names:
            yield from (
                spec for spec in specs if not suite.only_others_run(spec, config.value.props | each.props)
            )

"""The command that runs the migrated tests, and the project's scripts and workflows that run it."""

import posixpath
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.files import read_text
from migrator.project.packages import LAUNCHERS, launcher, manifest
from migrator.project.paths import repository_top

_SCRIPT_RUNNERS = {*LAUNCHERS, "run-s", "run-p", "npm-run-all", "turbo", "nx", "lerna"}
_WORKFLOWS = (
    ".github/workflows/*.y*ml",
    ".gitlab-ci.yml",
    ".circleci/config.yml",
    ".buildkite/*.y*ml",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
)
_SHELL_KEYS = ("run", "script", "command", "commands")
_NEVER = ("false", "${{ false }}")
_ONLY_NAMES_IT = {"echo", "install", "i", "add", "remove", "uninstall", "ls", "why"}
_IN_EVERY_PACKAGE = re.compile(r"\s(-r|--recursive|-ws|--workspaces)\b|\b(turbo|nx|lerna|workspaces)\s")
_OTHER_MODES = ("bench", "list", "related", "init")
# With one of these, vitest may leave out any file.
_NARROWING = ("--project", "--dir", "--root", "-r", "--exclude", "--changed", "-t", "--testNamePattern")
_TAKES_A_VALUE = ("--reporter", "--outputFile", "--pool", "--shard", "--mode", "--environment", "--retry")


def advice(project: Project, outputs: Collection[str]) -> str:
    command = f"{launcher(project.root)} vitest run"
    search = _Search(project, outputs)
    scripts = search.scripts()
    workflows = list(search.workflows(scripts))
    named = [f"the script `{name}` of package.json" for name in scripts]
    if workflows:
        verdict = f"That command is run by {', '.join([*named, *workflows])}."
    elif scripts:
        verdict = f"That command is run by {', '.join(named)}, but by no workflow. Check your CI."
    else:
        verdict = "No script or workflow of the project runs all of them. Add the command to your CI."
    return f"The pruned tests now run with `{command}`. {verdict}"


@dataclass(frozen=True)
class _Search:
    project: Project
    outputs: Collection[str]

    def scripts(self) -> list[str]:
        """The package.json scripts that run the tests, directly or through another script."""
        lines = {name: str(line) for name, line in manifest(self.project.root).get("scripts", {}).items()}
        # What follows a `cd` runs in another folder.
        lines = {name: re.split(r"\b(?:cd|pushd)\s", line)[0] for name, line in lines.items()}
        found: list[str] = []
        while new := [name for name in lines if name not in found and self._runs(lines[name], found)]:
            found += new
        return found

    def workflows(self, scripts: Collection[str]) -> Iterator[str]:
        root = self.project.root
        top = repository_top(root) or root
        own_names = {root.relative_to(top).as_posix(), str(manifest(root).get("name", ""))} - {""}
        for file in sorted(file for pattern in _WORKFLOWS for file in top.glob(pattern)):
            with suppress(InputError, yaml.YAMLError):
                text = read_text(self.project, str(file))
                # In a monorepo, `npm test` may be another package's.
                is_here = top == root or any(name in text for name in own_names)
                lines = (
                    line
                    for line in _shell_lines(yaml.compose(text, yaml.SafeLoader))
                    if is_here or _IN_EVERY_PACKAGE.search(line)
                )
                if any(self._runs(line, scripts) for line in lines):
                    yield file.relative_to(top).as_posix()

    def _runs(self, shell: str, scripts: Collection[str]) -> bool:
        for words in filter(_ONLY_NAMES_IT.isdisjoint, _commands(shell)):
            names = [Path(word).name for word in words]
            if "vitest" in names:
                arguments = words[names.index("vitest") + 1 :]
                is_ours = not _names_another_config(arguments)
            else:
                arguments = words[words.index("--") + 1 :] if "--" in words else []
                runs_scripts = not _SCRIPT_RUNNERS.isdisjoint(names) and "playwright" not in names
                is_ours = runs_scripts and any(word in scripts for word in words)
            if is_ours and self._takes_all(arguments):
                return True
        return False

    def _takes_all(self, arguments: Sequence[str]) -> bool:
        if any(word.partition("=")[0] in (*_NARROWING, *_OTHER_MODES) for word in arguments):
            return False
        # A fixed shard runs only some tests. A shard from a CI matrix has been replaced by 0.
        if re.search(r"--shard[= ][1-9]", " ".join(arguments)):
            return False
        filters = [
            posixpath.normpath(word)
            for before, word in zip(["", *arguments], arguments, strict=False)
            if not word.startswith("-")
            and word not in ("run", "watch", "dev")
            and not word.isdecimal()
            and before not in ("--config", "-c", *_TAKES_A_VALUE)
        ]
        return not filters or all(any(each in output for each in filters) for output in self.outputs)


def _names_another_config(arguments: Sequence[str]) -> bool:
    """Whether the arguments name a config other than vitest's default."""
    found = re.search(r"(?:^|\0)(?:--config|-c)[=\0]([^\0]+)", "\0".join(arguments))
    return found is not None and not re.fullmatch(r"vitest\.config\.\w+", posixpath.normpath(found[1]))


def _commands(shell: str) -> Iterator[list[str]]:
    for command in re.split(r"&&|[;|\n]", shell.replace("\\\n", " ")):
        with suppress(ValueError):
            yield shlex.split(re.sub(r"\$\{\{.*?\}\}", "0", command).partition(">")[0], comments=True)


def _shell_lines(document: yaml.Node | None) -> Iterator[str]:
    """Walks YAML nodes, since CI systems have their own tags, and an anchor can contain itself."""
    pending, seen = [(document, False)], set[int]()
    for node, is_shell in pending:
        if isinstance(node, yaml.ScalarNode):
            yield from [node.value] if is_shell else []
        elif node and id(node) not in seen:
            seen.add(id(node))
            if isinstance(node, yaml.SequenceNode):
                pending += ((item, is_shell) for item in node.value)
            elif not any(key.value == "if" and value.value in _NEVER for key, value in node.value):
                pending += ((value, key.value in _SHELL_KEYS) for key, value in node.value)

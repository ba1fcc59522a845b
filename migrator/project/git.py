"""Read-only git queries. Paths are relative to the top of the repository."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from migrator.errors import InputError
from migrator.project.paths import repository_top

LINK_MODE = "120000"
# Far above any source file, and any bundle of them.
MAX_READ_BYTES = 50_000_000
_TRUNK_NAMES = ("main", "master", "develop", "trunk")


def is_first_push(base: str) -> bool:
    """For the commit before a branch's first push, CI gives a SHA-1 or SHA-256 id of all zeros."""
    return base in ("0" * 40, "0" * 64)


@dataclass(frozen=True, slots=True)
class Change:
    """One line of `git diff --raw`. The paths differ for a rename."""

    status: str
    old_path: str
    path: str
    old_mode: str = ""
    mode: str = ""
    blob: str = ""


@dataclass(frozen=True)
class Git:
    top: Path

    @classmethod
    def at(cls, folder: Path, purpose: str) -> "Git":
        top = repository_top(folder)
        if top is None:
            raise InputError(f"not in a git repository, which is needed {purpose}", str(folder))
        return cls(top)

    def commit(self, ref: str) -> str | None:
        arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        # For a range git fails, but prints both its ends.
        found = self._text(*arguments, may_fail=True)
        return found if found.isalnum() else None

    def start_of_branch(self) -> str | None:
        """Where HEAD left a trunk, or else any other branch, or else its first commit."""
        if not self.commit("HEAD"):
            return None
        own = self._text("branch", "--show-current")
        defaults = self._text("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD").split()
        names = {*defaults, *_TRUNK_NAMES}
        trunks = [ref for ref, name in self._branches() if name in names and own not in names]
        # A branch that has all of HEAD may be part of the same push.
        others = [ref for ref, name in self._branches("--no-contains=HEAD") if name != own]
        for refs in filter(None, (trunks, others)):
            if fork := self._text("merge-base", "HEAD", *refs, may_fail=True):
                return fork
        return self._text("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")

    def _branches(self, *filters: str) -> list[tuple[str, str]]:
        """The ref of each local or remote branch, and its name without the remote."""
        refs = self._text("for-each-ref", "--format=%(refname)", *filters, "refs/heads", "refs/remotes")
        return [(ref, ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1]) for ref in refs.split()]

    def merge_base(self, commit: str) -> str | None:
        return self._text("merge-base", commit, "HEAD", may_fail=True) or None

    def is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository") == "true"

    def diff(self, *revisions: str) -> list[Change]:
        flags = ("--raw", "-z", "--no-abbrev", "--find-renames", "--ignore-submodules=none")
        fields = iter(self._fields("diff", *flags, *revisions, "--"))
        changes = []
        for header in fields:
            old_mode, mode, _, blob, status = header.lstrip(":").split()
            old_path = next(fields)
            path = next(fields) if status[0] in "RC" else old_path
            changes.append(Change(status[0], old_path, path, old_mode, mode, blob))
        return changes

    def tracked(self) -> list[str]:
        return self._fields("ls-files", "-z")

    def versions(self, path: str) -> list[bytes]:
        """A file's content in each commit that wrote it, the newest first."""
        commits = self._text(
            "log", "--format=%H", "--no-show-signature", "--diff-filter=AM", "--", f":(literal){path}"
        )
        return list(self.read({commit: f"{commit}:{path}" for commit in commits.split()}).values())

    def untracked(self) -> list[str]:
        return self._fields("ls-files", "-z", "--others", "--exclude-standard")

    def blobs(self, commit: str | None = None) -> dict[str, str]:
        """The blob of each file of a commit, or of the index."""
        listing = ("ls-tree", "-r", "-z", commit) if commit else ("ls-files", "--stage", "-z")
        rows = (row.partition("\t") for row in self._fields(*listing))
        return {path: info.split()[2 if commit else 1] for info, _, path in rows if info[:3] != "160"}

    def read(self, blobs: Mapping[str, str]) -> dict[str, bytes]:
        """The content of each blob, under the same keys. A blob over `MAX_READ_BYTES` counts as empty."""
        sizes = self._run("cat-file", "--batch-check", stdin="".join(f"{blob}\n" for blob in blobs.values()))
        found = zip(blobs, (line.split()[-1] for line in sizes.splitlines()), strict=True)
        huge = {path for path, size in found if size.isdigit() and int(size) > MAX_READ_BYTES}
        contents = self._read({path: blob for path, blob in blobs.items() if path not in huge})
        return {path: contents.get(path, b"") for path in blobs}

    def _read(self, blobs: Mapping[str, str]) -> dict[str, bytes]:
        output = self._run("cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in blobs.values()))
        contents, start = {}, 0
        for path in blobs:
            end = output.index(b"\n", start) + 1
            size = output[start:end].split()[-1]
            if not size.isdigit():
                raise InputError("git does not have this file's content; fetch the whole history", path)
            contents[path], start = output[end : end + int(size)], end + int(size) + 1
        return contents

    def committed(self) -> set[str]:
        """The files that are the same in HEAD, in the index and on disk."""
        if not self.commit("HEAD"):
            return set()
        changes = (*self.diff("--cached"), *self.diff())
        # Git does not look at a file that is marked assume-unchanged or skip-worktree.
        watched = {row[2:] for row in self._fields("ls-files", "-v", "-z") if row[0] == "H"}
        return watched - {path for change in changes for path in (change.old_path, change.path)}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        names = "".join(f"./{path}\0" for path in paths)
        found = self._fields("check-ignore", "-z", "--stdin", stdin=names, may_fail=True)
        return {name.removeprefix("./") for name in found}

    def _text(self, *arguments: str, may_fail: bool = False) -> str:
        return os.fsdecode(self._run(*arguments, may_fail=may_fail)).strip()

    def _fields(self, *arguments: str, stdin: str = "", may_fail: bool = False) -> list[str]:
        return os.fsdecode(self._run(*arguments, stdin=stdin, may_fail=may_fail)).split("\0")[:-1]

    def _run(self, *arguments: str, stdin: str = "", may_fail: bool = False) -> bytes:
        """With `may_fail`, exit code 1 is git's way to answer no."""
        command = ["git", "--no-optional-locks", *arguments]
        try:
            result = subprocess.run(command, cwd=self.top, input=os.fsencode(stdin), capture_output=True)
        except FileNotFoundError as error:
            raise InputError("git is not on PATH") from error
        if result.returncode not in (0, int(may_fail)):
            raise InputError(f"git {arguments[0]} failed: {result.stderr.decode(errors='replace').strip()}")
        return result.stdout

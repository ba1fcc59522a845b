"""What the guard looks at: the staged changes, a branch, the working tree or named paths."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from migrator.errors import InputError
from migrator.project.config import CONFIG_NAME
from migrator.project.git import LINK_MODE, MAX_READ_BYTES, Change, Git, is_first_push
from migrator.project.paths import files_under, real, repository_top
from migrator.project.root import locations


@dataclass(frozen=True, slots=True)
class Touch:
    path: Path
    # What happened to the file, such as "edited"; empty for a path that was only named.
    how: str
    # The target of a symlink, which need not be on disk.
    link: str = ""


@dataclass(frozen=True)
class Revision:
    touches: list[Touch]
    # Each relevant version of each migrate.toml, with its folder. A path that any version protects counts.
    configs: list[tuple[Path, bytes]]
    # The files to check for imports of the harness, and how to read some of them.
    files: list[Path]
    read: Callable[[Sequence[Path]], Iterable[bytes]]


def staged(git: Git) -> Revision:
    changes = git.diff("--cached")
    if merged := git.commit("MERGE_HEAD"):
        # What a merge takes over from the other side is not this commit's change.
        own = {change.path for change in git.diff("--cached", merged)}
        changes = [change for change in changes if change.path in own]
    return _in_git(git, changes, git.blobs(), _head(git))


def branch(git: Git, base: str) -> Revision:
    if git.is_shallow():
        remedy = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        raise InputError(f"this is a shallow clone, so the merge base with {base} is unknown; {remedy}")
    commit = git.start_of_branch() if is_first_push(base) else git.commit(base)
    if commit is None:
        raise InputError(f"--base {base!r} is not a branch, tag or commit here; fetch it first")
    fork = git.merge_base(commit)
    if fork is None:
        raise InputError(f"{base} and HEAD have no common ancestor")
    return _in_git(git, git.diff(fork, "HEAD"), git.blobs("HEAD"), [git.blobs(fork), git.blobs(commit)])


def uncommitted(git: Git) -> Revision:
    """Everything that differs from HEAD, staged or not, and untracked files."""
    index, new = git.blobs(), git.untracked()
    changes = [*git.diff("--cached"), *git.diff(), *(Change("A", path, path) for path in new)]
    files = [git.top / path for path in (*index, *new) if os.path.isfile(git.top / path)]
    configs = _configs(git, [index, *_head(git)]) + _configs_on_disk(files)
    return Revision(_touches(git, changes), configs, files, _from_disk)


def named(root: Path, paths: Sequence[str]) -> Revision:
    """A path need not exist: a change may delete or add the file."""
    here = Path.cwd() if real(Path.cwd()).is_relative_to(root) else None
    places: list[Path] = []
    for given in paths:
        missing = [base / given for base in (Path.cwd(), here or root)]
        for place in locations(root, given) or missing:
            below = list(files_under(place)) if place.is_dir() else []
            places += below or [place]
    top = repository_top(root)
    configs = _configs(Git(top), [Git(top).blobs(), *_head(Git(top))]) if top else []
    configs += _configs_on_disk({folder / CONFIG_NAME for place in places for folder in real(place).parents})
    files = [real(place) for place in places if os.path.isfile(place)]
    return Revision([Touch(place, "") for place in places], configs, files, _from_disk)


def _in_git(
    git: Git, changes: list[Change], blobs: dict[str, str], earlier: list[dict[str, str]]
) -> Revision:
    by_file = {git.top / path: blob for path, blob in blobs.items()}

    def read(files: Sequence[Path]) -> Iterable[bytes]:
        return git.read({str(file): by_file[file] for file in files}).values()

    return Revision(_touches(git, changes), _configs(git, [blobs, *earlier]), list(by_file), read)


def _head(git: Git) -> list[dict[str, str]]:
    return [git.blobs("HEAD")] if git.commit("HEAD") else []


def _touches(git: Git, changes: list[Change]) -> list[Touch]:
    links = git.read({c.path: c.blob for c in changes if c.mode == LINK_MODE and c.blob.strip("0")})
    touches = []
    for change in changes:
        how = {"A": "added", "C": "added", "D": "deleted", "T": "replaced"}.get(change.status, "edited")
        if change.status == "R":
            touches.append(Touch(git.top / change.old_path, f"renamed to {change.path}"))
            how = f"renamed from {change.old_path}"
        elif change.status == "M" and change.old_mode != change.mode:
            how = f"changed in mode ({change.old_mode} to {change.mode})"
        touches.append(Touch(git.top / change.path, how, os.fsdecode(links.get(change.path, b""))))
    return touches


def _configs(git: Git, trees: list[dict[str, str]]) -> list[tuple[Path, bytes]]:
    found = []
    for tree in trees:
        blobs = {path: blob for path, blob in tree.items() if path.rpartition("/")[2] == CONFIG_NAME}
        found += [((git.top / path).parent, text) for path, text in git.read(blobs).items()]
    return found


def _configs_on_disk(files: Iterable[Path]) -> list[tuple[Path, bytes]]:
    return [(file.parent, file.read_bytes()) for file in files if file.name == CONFIG_NAME and file.is_file()]


def _from_disk(files: Sequence[Path]) -> Iterable[bytes]:
    return (file.read_bytes() if file.stat().st_size <= MAX_READ_BYTES else b"" for file in files)

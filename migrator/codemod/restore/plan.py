"""Works out the whole upgrade. Writes nothing."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import count

from migrator.codemod.imports.graph import Imports
from migrator.codemod.output.inventory import read_generated
from migrator.codemod.output.stamp import Stamped
from migrator.codemod.reader.spec_paths import all_specs
from migrator.codemod.restore import old_settings
from migrator.codemod.restore.copies import MARKER, Copy, as_spec, named_spec, without_marks
from migrator.codemod.restore.specs import Restorer
from migrator.codemod.restore.statement_tree import Outliner
from migrator.codemod.syntax.tree import Source
from migrator.errors import InputError
from migrator.model import OutputFile, Plan
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME
from migrator.project.files import plain, read_exactly
from migrator.project.git import Git
from migrator.project.packages import dependencies
from migrator.project.paths import SCRIPT_SUFFIXES, files_under, relative
from migrator.project.route import OLD_BROWSER_CONFIG, OLD_VITEST_CONFIGS
from migrator.runtime import package

_TEST_FILE = re.compile(r"\.migrated(?=\.[cm]?[jt]sx?$)")


def plan_restore(project: Project, git: Git, *, force: bool) -> Plan:
    """Orders the files so that an interruption is safe: specs first, and migrate.toml last."""
    folder = project.config.output_dir or "migrated-tests"
    tracked = [path for name in git.tracked() if (path := relative(project.root, git.top / name))]
    imports, scripts = Imports(project), _scripts(project, tracked, folder)
    stamped = {path: file for path in scripts if (file := read_generated(project.root, path))}
    support = [path for path, file in stamped.items() if not file.stamp.spec]
    for path in (path for path in support if stamped[path].edited and not force):
        raise InputError("edited, and the upgrade deletes this file; pass --force to discard the edit", path)
    outdated = [
        p for p, file in stamped.items() if file.stamp.spec and not (file.edited or file.stamp.released)
    ]
    for path in (path for path in outdated if not project.has(stamped[path].stamp.spec)):
        message = f"the spec {stamped[path].stamp.spec} is missing, and prune did not delete it"
        raise InputError(f"{message}; restore the spec, or delete this file too", path, 1)
    sources = {
        path: without_marks(path, read_exactly(project.root / path))
        for path in scripts
        if path not in (*support, *outdated)
        and (path in stamped or _is_migrated_test(path, imports.text(path), folder))
    }
    named = {path: named_spec(source) or _stamps_spec(stamped.get(path)) for path, source in sources.items()}
    homes = {path: stamped[path].stamp.spec for path in outdated} | named
    for path in (path for path in named if not named[path]):
        homes[path] = _new_spec(project, path, {*homes.values()} - {""})
    baselines = {
        old: new for path in named if not named[path] for old, new in _baselines(tracked, path, homes[path])
    }
    set_up = [*filter(project.has, (*OLD_VITEST_CONFIGS, OLD_BROWSER_CONFIG)), *support]
    set_up += (file.name for file in project.root.glob(f"{package.NAME}-*.tgz"))
    deleted = [*homes, *baselines, *set_up]
    for path in (path for path in sources if homes[path].startswith(("/", "../"))):
        raise InputError(f"this file's spec {homes[path]} is outside the project", path)

    copies = [as_spec(sources[path], homes[path], imports, deleted) for path in sorted(sources, key=_by_age)]
    restored = Restorer(project, git, tracked, deleted).restored(copies)
    for path in outdated:
        copy = as_spec(without_marks(path, read_exactly(project.root / path)), homes[path], imports, deleted)
        _require_in_spec(copy, restored[copy.spec].text if copy.spec in restored else imports.text(copy.spec))
    files = []
    for spec, result in restored.items():
        if not project.has(spec) or result.text != read_exactly(project.root / spec):
            files.append(OutputFile(spec, result.text, action="update" if project.has(spec) else "create"))
    files += (OutputFile(new, read_exactly(project.root / old)) for old, new in baselines.items())
    files += (
        OutputFile(
            path, "", homes.get(path, ""), action="delete", note="an earlier runtime" * (path in support)
        )
        for path in deleted
        if path not in restored
    )
    if package.NAME in dependencies(project.root):
        files.append(old_settings.manifest_without_runtime(project))
    config, notices = old_settings.settings(project)
    files += config
    notices[:0] = old_settings.mentions(project, git, files, folder)
    for path in (path for path in sources if path in stamped):
        gone = (
            title for title, _ in stamped[path].stamp.released if title not in restored[homes[path]].titles
        )
        notices += (f'"{title}" was renamed or deleted in {path}, and is left that way' for title in gone)
    return Plan(files=tuple(files), notices=(*notices, *old_settings.unneeded_packages(project)))


def _is_migrated_test(path: str, text: str, folder: str) -> bool:
    """An app may have a `users.migrated.ts` of its own."""
    has_tests = path.startswith(f"{folder}/") or re.search(r"(?<![\w.$])(test|it)[.(]", text)
    return bool(re.search(rf"(?m)^{MARKER}\(", text) or (_TEST_FILE.search(path) and has_tests))


def _require_in_spec(copy: Copy, spec_text: str) -> None:
    """A test that someone removed from its spec by hand exists only in the generated file."""
    outliner = Outliner(lambda name: name)
    known = {test.path for test in outliner.outline(Source(copy.spec, plain(spec_text))).tests()}
    for test in (test for test in outliner.outline(copy.source).tests() if test.path not in known):
        message = f"this test is not in {copy.spec}, and prune did not remove it"
        raise InputError(f"{message}; restore it there, or delete this file", copy.path, test.lines.start)


def _scripts(project: Project, tracked: Collection[str], folder: str) -> list[str]:
    """Finds scripts even if moved, or ignored by git. Skips nested projects."""
    folders = (folder, project.config.support_dir or folder)
    found = {
        file.relative_to(project.root).as_posix() for at in folders for file in files_under(project.root / at)
    }
    nested = tuple(path.removesuffix(CONFIG_NAME) for path in tracked if path.endswith(f"/{CONFIG_NAME}"))
    return sorted(p for p in {*found, *tracked} if p.endswith(SCRIPT_SUFFIXES) and not p.startswith(nested))


def _stamps_spec(file: Stamped | None) -> str:
    return posixpath.normpath(file.stamp.spec) if file else ""


def _by_age(path: str) -> tuple[int, str]:
    """cart.migrated.ts, then cart.2.migrated.ts, and so on."""
    return len(path), path


def _new_spec(project: Project, path: str, known: Collection[str]) -> str:
    """A spec path for a file that the team wrote: beside most of their specs, and named like them."""
    specs = sorted({*known, *all_specs(project)} - {path})
    kinds = Counter(
        (posixpath.dirname(spec), *re.findall(r"[._-](?:spec|test|e2e)(?=\.\w+$)", spec)) for spec in specs
    )
    folder, *infix = max(kinds, key=lambda kind: (len(kind), kinds[kind], -len(kind[0])), default=("",))
    stem, ending = posixpath.splitext(_TEST_FILE.sub("", posixpath.basename(path)))
    names = (f"{stem}{f'-{n}' * (n > 1)}{''.join(infix) or '.spec'}{ending}" for n in count(1))
    paths = (posixpath.join(folder, name) for name in names)
    return next(each for each in paths if each not in known and not project.has(each))


def _baselines(tracked: Collection[str], path: str, spec: str) -> Iterator[tuple[str, str]]:
    """The old and new path of each baseline. A file that named no spec has baselines under its own name."""
    names: Mapping[str, str] = {path: spec, posixpath.basename(path): posixpath.basename(spec)}
    pattern = re.compile(rf"(?<![^/])({'|'.join(map(re.escape, names))})(?=.)")
    for old in (old for old in tracked if pattern.search(old) and not old.endswith(SCRIPT_SUFFIXES)):
        yield old, pattern.sub(lambda match: names[match[1]], old, count=1)

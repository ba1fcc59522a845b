"""The helper files that only pruned tests imported."""

import re
from collections.abc import Mapping

from migrator.codemod.imports.graph import Imports
from migrator.codemod.output.protection import Protection
from migrator.codemod.planning.side_effects import contains_tests
from migrator.codemod.reader.spec_paths import all_specs
from migrator.codemod.syntax.literals import strings_in
from migrator.project.checkout import Project
from migrator.project.files import is_generated
from migrator.project.paths import SCRIPT_SUFFIXES, files_under, is_test_code

# Files that can name a helper: code, package.json scripts, CI jobs, migrate.toml.
_MAY_NAME = (*SCRIPT_SUFFIXES, ".vue", ".svelte", ".json", ".yml", ".yaml", ".toml", ".sh", "Makefile")
_PATH_LIKE = re.compile(r"[\w@~#.$/-]+")


def orphaned_helpers(project: Project, left: Mapping[str, str]) -> dict[str, set[str]]:
    """Each orphan, with the specs that imported it. `left` has the new text of the pruned specs."""
    before, after = Imports(project), Imports(project, left)
    used_before = {spec: before.reached([spec], is_test_code) for spec in left}
    specs = set(all_specs(project)) | set(left)
    protection = Protection(project.root, project.config.protected)
    loose = {
        path
        for path in set().union(*used_before.values()) - specs - after.reached(specs, is_test_code)
        if not (path.startswith("../") or protection.reached_by(path) or is_generated(project.root / path))
    }
    named = _named_elsewhere(project, after, loose) if loose else set()
    named |= {path for path in loose if contains_tests(before.source(path))}
    orphans = loose - named - after.reached(named, is_test_code)
    return {path: {spec for spec, used in used_before.items() if path in used} for path in orphans}


def _named_elsewhere(project: Project, imports: Imports, loose: set[str]) -> set[str]:
    """The files of `loose` that another file imports or names, as a config names its globalSetup."""
    # An index file is imported by the name of its folder.
    stems = {name.partition(".")[0] for path in loose for name in path.split("/")[-2:]}
    named: set[str] = set()
    for file in files_under(project.root):
        path = file.relative_to(project.root).as_posix()
        if path in loose or not path.endswith(_MAY_NAME) or path.startswith(".migrate/"):
            continue
        text = imports.text(path)
        if path.endswith(SCRIPT_SUFFIXES) and any(stem in text for stem in stems):
            text = " ".join(strings_in(imports.source(path).root))
        for word in set(_PATH_LIKE.findall(text)) if any(stem in text for stem in stems) else ():
            if word.rpartition("/")[2].partition(".")[0] in stems:
                meant = (imports.resolver.resolve(path, word), imports.resolver.resolve("", f"./{word}"))
                named |= {each for each in loose if each in meant or each.endswith(f"/{word}")}
    return named

"""Brings a project's support files up to date, and deletes its copy of an earlier runtime."""

from dataclasses import replace

from migrator.codemod import planning
from migrator.codemod.output.importers import Importers
from migrator.codemod.output.inventory import stamped_under
from migrator.codemod.output.reconcile import Reconciler
from migrator.codemod.output.stamp import Stamped
from migrator.codemod.output.writer import Writer
from migrator.codemod.pipeline import migrate
from migrator.codemod.profiles.base import Profile
from migrator.model import OutputFile, Plan

_EDITED = "edited, so the earlier runtime is kept; --force replaces the runtime"
_IMPORTED = "{} imports this file, so the earlier runtime is kept; change that import"


def leftovers(profile: Profile) -> dict[str, Stamped]:
    """The generated support files that this version does not write."""
    current = {file.path for file in planning.support_in_use(profile).files}
    found = stamped_under(profile.project.root, profile.support_dir)
    return {path: file for path, file in found if not file.stamp.spec and path not in current}


def upgrade(profile: Profile, writer: Writer, *, force: bool) -> Plan:
    project, old = profile.project, leftovers(profile)
    planned = planning.support_in_use(profile)
    plan = Reconciler(project, migrate.read_inventory(project), force=force).reconcile(
        planned, (), to_remove=old
    )
    if not old:
        return migrate.write(writer, plan)
    reasons = {path: _EDITED for path, file in old.items() if file.edited and not force}
    for importer, taken in Importers(project, old).on_disk([*old, *(file.path for file in planned.files)]):
        reasons |= {path: _IMPORTED.format(importer) for path, _ in taken}
    refused = [OutputFile(path, "", action="refused", note=note) for path, note in sorted(reasons.items())]
    refused += (file for file in plan.files if file.action == "refused")
    # Two versions of the runtime cannot be mixed, so if one old file must be kept, all are.
    if refused:
        return Plan(files=tuple(refused))
    gone = (OutputFile(path, "", action="delete", note="an earlier runtime") for path in old)
    return migrate.write(writer, replace(plan, files=(*plan.files, *gone)))

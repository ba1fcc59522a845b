"""`migrate doctor` in a web app. It runs none of the project's code."""

from collections.abc import Iterator

from nodesemver import satisfies  # type: ignore[import-untyped]

from migrator.errors import InputError
from migrator.model import DoctorCheck
from migrator.playwright import toolchain
from migrator.project import packages
from migrator.project.checkout import Project
from migrator.web import lock
from migrator.web.command import command_of
from migrator.wording import count

_NODE, _PLAYWRIGHT = ">=20.19", ">=1.32"


def diagnose(project: Project) -> Iterator[DoctorCheck]:
    node = toolchain.find_node(project.root)
    yield _version("Node", node.version if node else "missing", _NODE)
    if version := packages.installed_version(project.root, "@playwright/test"):
        yield _version("Playwright", version, _PLAYWRIGHT)
    try:
        yield DoctorCheck(True, f"The default command is `{command_of(project, ())}`")
        yield DoctorCheck(True, f"{lock.NAME} has {count(len(lock.read(project.root)), 'proof')}")
    except InputError as error:
        yield DoctorCheck(False, str(error))


def _version(name: str, version: str, wanted: str) -> DoctorCheck:
    if satisfies(version.partition("-")[0], wanted, loose=True):
        return DoctorCheck(True, f"{name} {version}")
    return DoctorCheck(False, f"{name} is {version}", f"The emulator needs {name} {wanted}.")

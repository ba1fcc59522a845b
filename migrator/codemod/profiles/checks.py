"""Checks of `migrate doctor` that several profiles make."""

from pathlib import Path

from migrator.model import DoctorCheck
from migrator.project import packages


def check_dependencies(root: Path, folder: str = "") -> DoctorCheck:
    """Whether all that a package.json asks for is installed."""
    package = root / folder
    subject = f"The dependencies of {folder}" if folder else "The project's dependencies"
    missing = [name for name in packages.dependencies(package) if not packages.package_dir(package, name)]
    if not missing:
        return DoctorCheck(True, f"{subject} are installed")
    names = ", ".join(missing[:5]) + (f" and {len(missing) - 5} more" if len(missing) > 5 else "")
    where = f" in {folder}" if folder else ""
    message = f"{subject} are missing from node_modules: {names}"
    return DoctorCheck(False, message, f"Run `{packages.package_manager(package)} install`{where}.")

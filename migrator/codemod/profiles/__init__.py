"""Picks the profile for a checkout. Each is the PROFILE of a profile.py, here or in rules/FAMILY/profile/."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules

from migrator.codemod.mapping.registry import families
from migrator.codemod.profiles.base import Profile
from migrator.project.checkout import Project


@cache
def _kinds() -> list[type[Profile]]:
    packages = [f"{__name__}.{found.name}" for found in iter_modules(__path__) if found.ispkg]
    packages += filter(find_spec, (f"migrator.rules.{family}.profile" for family in families()))
    kinds: list[type[Profile]] = [import_module(f"{package}.profile").PROFILE for package in packages]
    return sorted(kinds, key=lambda kind: kind.rank)


def profile_for(project: Project) -> Profile:
    """The profile that migrate.toml names, or else the profile that is detected."""
    name = project.config.profile
    profiles = (kind(project) for kind in _kinds())
    return next(
        (each for each in profiles if (each.name == name if name else each.is_evident())), Profile(project)
    )

"""Picks the profile for a checkout. Each folder here holds one, as PROFILE in its profile.py."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from migrator.profiles.base import Profile
from migrator.project.checkout import Project


@cache
def _kinds() -> list[type[Profile]]:
    folders = (found.name for found in iter_modules(__path__) if found.ispkg)
    kinds: list[type[Profile]] = [import_module(f"{__name__}.{folder}.profile").PROFILE for folder in folders]
    return sorted(kinds, key=lambda kind: kind.rank)


def profile_for(project: Project) -> Profile:
    """The one that migrate.toml names, or else one that needs no name."""
    name = project.config.profile
    profiles = (kind(project) for kind in _kinds())
    return next(
        (each for each in profiles if (each.name == name if name else each.is_evident())), Profile(project)
    )


def proposed_for(project: Project) -> Profile:
    """The one that `init` writes down."""
    chosen = profile_for(project)
    profiles = (kind(project) for kind in _kinds())
    return chosen if chosen.name else next((each for each in profiles if each.suits()), chosen)

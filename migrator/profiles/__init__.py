"""Picks the profile for a checkout."""

from migrator.profiles.base import Profile
from migrator.project.checkout import Project


def profile_for(project: Project) -> Profile:
    return Profile(project)

"""`migrate init --install` tries the settings that it has proposed, and others if the app breaks on those."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from migrator.commands import install
from migrator.commands.needs import needs
from migrator.output.writer import Writer
from migrator.profiles import profile_for
from migrator.profiles.vite.app import ViteApp
from migrator.profiles.vite.trial import Trial, run_trial
from migrator.project.config import Config, SpaConfig, parse_config
from migrator.project.packages import dependencies
from migrator.readers.values import UNDEFINED


def choose(
    first: ViteApp, writer: Writer, added: list[str], tell: Callable[[str], None]
) -> tuple[ViteApp, Trial]:
    """The first on which nothing breaks, or else the proposed one. `added` is what `init` has installed."""

    def tried(profile: ViteApp) -> tuple[ViteApp, Trial]:
        tell(f"Loading the app's first page: profile {profile.name}, on {profile.environment}")
        trial = run_trial(profile)
        if not trial.unlisted:
            return profile, trial
        profile = _variant(profile, profile.name, profile.environment, *trial.unlisted)
        return profile, run_trial(profile)

    best, trial = tried(first)
    for other in () if trial.is_fine else _others(best, trial):
        wanted = needs(other)
        if wanted.conflicts:
            continue
        if wanted.additions:
            tell(f"Adding {', '.join(wanted.additions)}")
            install.install(other.project, writer, wanted)
            added = [*added, *wanted.additions]
        if (found := tried(other))[1].is_fine:
            best, trial = found
            break
    for unused in {"happy-dom", "jsdom"} - {best.environment}:
        is_ours = any(each.startswith(f"{unused}@") for each in added)
        if is_ours and unused in dependencies(best.project.root):
            install.remove(best.project, unused)
    return best, trial


def _others(profile: ViteApp, trial: Trial) -> Iterator[ViteApp]:
    if trial.blames_emulator:
        yield _variant(profile, profile.name, "happy-dom" if profile.environment == "jsdom" else "jsdom")
    # Playwright's command may start more than Vite.
    if profile.name == "spa" and profile.context().playwright.get("webServer") is not UNDEFINED:
        yield _variant(profile, "web", "jsdom")


def _variant(profile: ViteApp, name: str, environment: str, *backends: str) -> ViteApp:
    pages = SpaConfig(environment=environment, backends=(*profile.project.config.pages.backends, *backends))
    asked = profile_for(replace(profile.project, config=Config(profile=name, spa=pages, web=pages)))
    variant = profile_for(replace(profile.project, config=parse_config(asked.config_text())))
    assert isinstance(variant, ViteApp)
    return variant

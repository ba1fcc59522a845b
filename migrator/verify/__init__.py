"""Runs migrated tests and proves that they agree with the Playwright baselines."""

from dataclasses import dataclass

from migrator.model import Plan
from migrator.project.checkout import Project


@dataclass(frozen=True)
class VerifyOptions:
    # Test files run at once; None leaves it to the project's vitest config.
    jobs: int | None = None
    allow_network: bool = False
    # Seconds that a file may go without finishing a test, so a batch's limit grows with its tests.
    timeout: float | None = None
    # Ignore kept results.
    fresh: bool = False


def verify(project: Project, plan: Plan, options: VerifyOptions) -> Plan:
    """Fills in `verify` for each migrated test. The plan's files must already be written."""
    from migrator.verify.session import Session

    return Session(project, plan, options).run()

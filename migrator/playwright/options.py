"""How tests are run."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class VerifyOptions:
    # How many test files run at once. None leaves that to the project's vitest config.
    jobs: int | None = None
    allow_network: bool = False
    # Seconds that a file may go without finishing a test, so a batch's limit grows with its tests.
    timeout: float | None = None
    # Ignore cached results.
    fresh: bool = False
    # Whether the originals run too, and whether a test must have a proof.
    proof: Literal["auto", "require", "off"] = "auto"

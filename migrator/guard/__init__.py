"""Keeps migrations out of the harness, and the harness out of the product."""

from migrator.guard.fingerprint import fingerprint_harness, harness_changes
from migrator.guard.protection import Protection

__all__ = ["Protection", "fingerprint_harness", "harness_changes"]

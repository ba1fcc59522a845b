"""Runs rules over each test, picks its target, and renders the files."""

from migrator.codemod.planning.planner import plan, support_in_use
from migrator.codemod.planning.spec_planner import PlanOptions

__all__ = ["PlanOptions", "plan", "support_in_use"]

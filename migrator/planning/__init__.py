"""Runs rules over each test, picks its target, and renders the files."""

from migrator.planning.planner import PlanOptions, plan, support_in_use

__all__ = ["PlanOptions", "plan", "support_in_use"]

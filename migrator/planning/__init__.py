"""Runs rules over each test, picks its target, and renders the files."""

from migrator.planning.planner import PlanOptions, plan

__all__ = ["PlanOptions", "plan"]

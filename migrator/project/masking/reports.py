"""Masks a plan before it is printed."""

from dataclasses import replace
from pathlib import Path

from migrator.model import Plan, PlannedTest
from migrator.project.masking.mask import MASKED, mask_for


def masked(plan: Plan, root: Path, *, keep_files: bool = False) -> Plan:
    """`keep_files` leaves file contents unmasked, for a dry run, whose output must apply as it is."""
    mask = mask_for(root)
    mask.learn(password for test in plan.tests for password in test.passwords)

    def code(text: str) -> str:
        # With no digest, so that a plan is the same on every machine.
        hidden = mask.known_in(text)
        return text if hidden == text else MASKED.sub("***", hidden)

    def of_test(test: PlannedTest) -> PlannedTest:
        verify = test.verify and replace(
            test.verify,
            message=mask.text(test.verify.message),
            baselines=tuple(replace(each, diff=mask.text(each.diff)) for each in test.verify.baselines),
        )
        gaps = tuple(replace(gap, excerpt=code(gap.excerpt)) for gap in test.gaps)
        return replace(test, verify=verify, gaps=gaps, source=code(test.source))

    return replace(
        plan,
        tests=tuple(map(of_test, plan.tests)),
        files=tuple(
            f if keep_files or not f.spec else replace(f, content=code(f.content)) for f in plan.files
        ),
        errors=tuple(replace(error, message=mask.text(error.message)) for error in plan.errors),
        notices=tuple(map(mask.text, plan.notices)),
    )

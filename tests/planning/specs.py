"""Short ways to write a spec and to read its plan."""

import re

HEAD = 'import { expect } from "@playwright/test";\nimport { test } from "./helpers/test_helper";\n'


def one_test(body, head=HEAD):
    return f'{head}\ntest("case", async ({{ po }}) => {{\n  await po.setUp();\n{body}\n}});\n'


def output(plan):
    assert plan.errors == ()
    assert [(gap.code, gap.message) for test in plan.tests for gap in test.gaps if gap.blocking] == []
    return "\n".join(file.content for file in plan.files if file.spec)


def squeezed(code):
    return re.sub(r"\s+", "", code)


def blockers(plan):
    assert plan.errors == ()
    return [gap.code for test in plan.tests for gap in test.gaps if gap.blocking]


def shape(plan):
    """All that a plan decides, without lines or text."""
    return plan.errors, [
        (
            test.title,
            test.status,
            test.target,
            [each.fidelity for each in test.assertions],
            [gap.code for gap in test.gaps],
            [baseline.comparison for baseline in test.baselines],
        )
        for test in plan.tests
    ]

"""Rules for calls to the test runner: steps, skips, timeouts and waits."""

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.values import Func


@rule("test-step", calls=["test.step"], positional=2, options=["box"], keeps_callbacks=True)
def step(site: Site) -> Outcome:
    """A step runs in place, and a failure in it names the step.

    Before:
        await test.step("count", async () => { expect(1).toBe(1); });

    After:
        await step("count", async () => { expect(1).toBe(1); });
    """
    if not isinstance(site.value(1), Func):
        return Obstacle(
            "unknown-step", "rule", "the step's body is not a known function", "Write the step's body inline."
        )
    return Rewrite(f"await {site.name('step')}({site.code(0)}, {site.code(1)})")


@rule("test-skip", calls=["test.skip", "test.fixme", "testInfo.skip", "testInfo.fixme"], positional=2)
def skip(site: Site) -> Outcome:
    """A conditional skip is kept, with the same condition.

    Before:
        test.skip(process.platform === "win32", "needs symlinks");

    After:
        context.skip(Boolean(process.platform === "win32"), "needs symlinks");
    """
    given = [f"Boolean({site.code(0)})", site.code(1)] if site.code(0) else []
    return Rewrite(f"{site.name('context')}.skip({', '.join(filter(None, given))})")


@rule(
    "test-timeout",
    calls=["test.setTimeout", "test.slow", "testInfo.setTimeout", "testInfo.slow"],
    positional=2,
)
def timeout(site: Site) -> Outcome:
    """The timeout becomes the migrated test's timeout.

    Before:
        test.setTimeout(90_000);

    After:
        }, 90_000);
    """
    return Rewrite("")


@rule("wait", calls=["page.waitForTimeout"], positional=1)
def wait(site: Site) -> Outcome:
    """A fixed wait stays a fixed wait, as it may give something time to go wrong.

    Before:
        await po.page.waitForTimeout(10);

    After:
        await sleep(10);
    """
    return Rewrite(f"await {site.name('sleep')}({site.code(0)})")

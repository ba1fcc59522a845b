from migrator.api import (
    EXACT,
    Case,
    Code,
    Obstacle,
    Outcome,
    Rewrite,
    Site,
    browser_only,
    literal,
    rule,
    unfinished,
)

METHODS = {"card": "CARD", "coupon": "COUPON"}


@rule("shop-pay", calls=["shop.pay"], positional=1, options=["tip"], needs=["checkOut"])
def shop_pay(site: Site) -> Outcome:
    """The page's payment methods have other names in the API.

    Before:
        await shop.pay("card");

    After:
        await harness.checkOut("CARD", { tip: 0 });
    """
    shown = site.constant(0)
    if shown not in METHODS:
        return Obstacle("payment-method", "harness", f"cannot pay by {shown}", "Add a fake for it.")
    options = literal({"tip": Code(str(site.option("tip", 0)))})
    return Rewrite(f"await {site.harness}.checkOut({literal(METHODS[shown])}, {options})")


@rule("shop-empty", calls=["shop.expectEmpty"])
def shop_empty(site: Site) -> Outcome:
    """The same check, on the harness."""
    return Rewrite(f"expect({site.harness}.total()).toBe(0)", check=EXACT)


@rule("shop-settle", calls=["shop.settle"])
def shop_settle(site: Site) -> Outcome:
    """Uses a function of the support module."""
    return Rewrite(f"await {site.name('sleep')}(1)")


@rule("shop-print", calls=["shop.print"])
def shop_print(site: Site) -> Outcome:
    """Printing stays in Playwright."""
    return browser_only("print-dialog", "printing needs a browser")


@rule("shop-wrap", calls=["shop.wrap"], positional=None)
def shop_wrap(site: Site) -> Outcome:
    """Yet to be written."""
    return unfinished(site)


SHOP_PAY_CASE = Case(
    "e2e/case.spec.ts",
    before="""\
import { test } from "./fixtures";

test("by card", ({ shop }) => shop.pay("card"));
test("by post", ({ shop }) => shop.pay("cheque")); // gap: payment-method
""",
    after='harness.checkOut("CARD", { tip: 0 })',
)

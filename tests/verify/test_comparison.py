"""What counts as the same, on traces made by hand."""

import pytest

from migrator.model import Assertion, PlannedTest
from migrator.playwright.run_results import Request, Step, Trace
from migrator.verify.noise import agree
from migrator.verify.step_comparison import Comparison


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["Saved at 9:05 AM"], ["Saved at 11:59 PM"]),
        (["at 2030-01-02T03:04:05.678Z"], ["at 2031-11-12T13:14:15.000Z"]),
        (["took 12 ms"], ["took 340.5 ms"]),
        (["user1900000000000@example.com"], ["user1900000004567@example.com"]),
        (["http://localhost:5173/a"], ["http://127.0.0.1:40001/a"]),
        (["/0f8fad5b-d9cb-469f-a165-70867728950e"], ["/7c9e6679-7425-40de-944b-e07fc1f90ae7"]),
        (["Order k3x of 2", "Order k9 of 2"], ["Order zz-7 of 2"]),
        (["Hi Ann Lee!", "Hi Bo!"], ["Hi Cy van Dam!"]),
        (["0", "0"], ["0.41", "0.97"]),
        (['<input name=":r9:">'], ['<input name=":rj:">']),
        (["12"], [None]),
        (["blob:nodedata:1"], ["blob:http://localhost:80/1"]),
        (["token=a%2Bb%2Fc&n=2", "token=de&n=2"], ["token=f%2Fg&n=2", "token=h%2Bi%2Bj%2Bk&n=2"]),
        (["Note: eat the pie", "Note: we saw the old dog"], ["Note: rain"]),
    ],
)
def test_noise_agrees(ours, theirs):
    assert agree(ours, theirs) and agree(theirs, ours)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["Total 0", "Total 0"], ["Total 12", "Total 12"]),
        (["due 2030-01-02"], ["due 2030-01-03"]),
        (["3 sandwiches"], ["4 sandwiches"]),
        (["a1 costs 0 at x1", "b2 costs 0 at x2"], ["c3 costs 5 at x3", "d4 costs 5 at x4"]),
        (["Hi Ann Lee!", "Hi Bo!"], ["Bye Cy!"]),
        (["Hi Ann Lee, you owe 0", "Hi Bo, you owe 0"], ["Hi Cy, you owe 5", "Hi Di Ng, you owe 5"]),
        (["k3 x has no items, says q1", "k4 has no items, says q2"], ["k5 has two items, says q3"]),
        (["?in=%2Ftmp-a1%2Fcart", "?in=%2Ftmp-b2%2Fcart"], ["?in=%2Ftmp-c3%2Fhome"]),
    ],
)
def test_the_rest_does_not(ours, theirs):
    assert not agree(ours, theirs) and not agree(theirs, ours)


def compared(theirs, ours, target="dom", whole_app=True, ledger=()):
    test = PlannedTest("a.spec.ts", "a", 1, "migrated", target, "a.test.ts", ledger)
    traces = ([side if isinstance(side, Trace) else Trace(tuple(side))] for side in (theirs, ours))
    return Comparison(test, "", whole_app).of(*traces)


def click(name, **fields):
    return Step("action", "click", **{"line": 2, "target": name, **fields})


def value(text, line=3):
    return Step("value", "toContain", line, args='["a"]', value=text)


def test_a_loop_that_runs_less_often_differs():
    assert "no such step" in compared([click("row")] * 3, [click("row")] * 2).difference


@pytest.mark.parametrize(("page", "differs"), [("cart", False), ("home", True)])
def test_a_random_word_is_known_although_one_run_takes_a_detour(page, differs):
    def runs(page, first, second):
        link = [click("link", element=f"a href to {word} then {page}") for word in (first, second)]
        return [Trace((link[0],)), Trace((click("search", line=1), link[1]))]

    test = PlannedTest("a.spec.ts", "a", 1, "migrated", "dom", "a.test.ts", ())
    found = Comparison(test, "", True).of(runs("cart", "kq", "zu"), runs(page, "wb", "xe"))
    assert ("finds a different element" in found.difference) == differs


def test_an_attempt_that_is_repeated_is_no_step():
    tries = [click("open"), click("item", failed=True), click("open"), click("item")]
    assert not compared(tries, tries[2:]).difference


def test_a_failure_that_one_engine_swallows_differs():
    assert "the step fails" in compared([click("close")], [click("close", failed=True)]).difference


def test_a_fixture_may_be_set_up_in_another_test():
    login = {"line": 0, "helper": "fixtures.ts:5"}
    assert not compared([click("in", fixture=True, **login), click("a")], [click("a")]).difference
    assert not compared([click("a")], [click("in", **login), click("a")]).difference
    assert "in fixtures.ts:5" in compared([click("a"), click("out", **login)], [click("a")]).difference


def test_glue_may_replace_a_helper_but_no_step_of_the_spec():
    theirs = [click("settings", helper="po.ts:9"), click("a")]
    found = compared(theirs, [click("glue's own"), click("a")], whole_app=False)
    assert (found.steps, found.of, found.difference) == (1, 2, "")
    assert compared(theirs, [click("b")], whole_app=False).difference


def test_a_node_test_must_make_the_specs_assertions_in_order():
    theirs = [click("send"), value("ab"), value("ac", 4)]

    def difference(*ours, **options):
        return compared(theirs, ours, "node", False, **options).difference

    assert not difference(value("a rule's"), value("ab"), value("ac"))
    assert "a.spec.ts:4" in difference(value("ac"), value("ab"))
    assert "Playwright:    ac\nmigrated test: ad" in difference(value("ab"), value("ad"))
    assert not difference(value("ab"), ledger=(Assertion("a.spec.ts", 4, "projected"),))


def test_only_an_answered_request_is_owed_and_not_its_number():
    save, beacon = Request("POST /save", True), Request("POST /beacon", False)
    assert not compared(Trace(requests=(save, save, beacon)), Trace(requests=(save,))).difference
    assert "POST /save" in compared(Trace(), Trace(requests=(save,))).difference

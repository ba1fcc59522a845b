"""Which differences between two engines' pages count, on hand-made traces."""

import pytest

from migrator.playwright.run_results import PageSnapshot, Step, Trace
from migrator.verify.page_comparison import Pages


def run(name, *texts, **hindsight):
    """Two clicks, at looks 1 and 2, and a check of an element that has these texts."""
    lines = " ".join(map(str, range(len(texts))))
    clicks = [Step("action", "click", at, view=PageSnapshot(0, 1, lines, look=at)) for at in (1, 2)]
    check = Step("web", name, 3, args="[]", view=PageSnapshot(0, 1, lines, lines, look=3, **hindsight))
    return Trace((*clicks, check), lines=tuple(f'p text "{text}"' for text in texts))


def difference(theirs, ours):
    return Pages("a.spec.ts", theirs, ours, str).difference(is_locked=False)


@pytest.mark.parametrize(
    ("theirs", "ours", "differs"),
    [
        ([["Total 42"]], [["Total 0"]], True),
        ([["1", "4.50"]] * 2, [["1", "0.00"]] * 2, True),
        ([["Order 1"], ["Order 3"]], [["Order 2"], ["Order 4"]], False),
        ([["Order 1"]], [["Order 1", "Order 2"]], False),
        ([["At 10:15"]], [["At 10:16"]], False),
        ([["Saved 2 minutes ago"]], [["Saved just now"]], False),
        ([["2 items, a minute ago"]], [["0 items, just now"]], True),
    ],
    ids=["a total", "a price", "a counter", "a leftover", "a time", "an age", "a count and an age"],
)
def test_numbers_in_the_checked_element(theirs, ours, differs):
    sides = ([run("not.toContainText", *texts) for texts in side] for side in (theirs, ours))
    assert bool(difference(*sides)) == differs


@pytest.mark.parametrize(
    ("theirs", "ours", "line"),
    [
        ([{"unmet": (2,)}], {"met": (2,)}, 2),
        ([{"unmet": (1,), "met": (2,)}], {"met": (1, 2)}, 1),
        ([{"met": (1, 2)}], {"met": (1, 2)}, None),
        ([{"unmet": (1, 2)}], {"met": (1,), "unmet": (2,)}, None),
        ([{"unmet": (2,)}, {"met": (2,)}], {"met": (2,)}, None),
        ([{}], {"met": (2,)}, None),
        ([{"kin": "rect"}], {"kin": ""}, 3),
        ([{"kin": "rect"}], {"kin": "path"}, None),
    ],
    ids=["sooner", "all along", "on both", "undone", "a race", "unknown", "nothing to count", "something"],
)
def test_a_check_in_hindsight(theirs, ours, line):
    found = difference([run("toBeFocused", **each) for each in theirs], [run("toBeFocused", **ours)])
    assert found.partition(": ")[0] == (f"a.spec.ts:{line}" if line else "")

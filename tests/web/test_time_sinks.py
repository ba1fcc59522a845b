"""What `--verify` says is left of a suite's time."""

from dataclasses import astuple

from migrator.model import Plan, PlannedTest, TimeSink, Verification, WebRun
from migrator.report import html_report, json_report, text_report
from migrator.report.merge import merge
from migrator.report.style import Style
from migrator.web.events import Attempt, Span
from migrator.web.time_sinks import time_sinks


def attempt(*steps, **fields):
    """A step is a name, its line and its seconds. Each follows the last, but a post holds up nothing."""
    spans, now = [], 0.0
    for name, line, seconds in steps:
        is_password = name == "password"
        spans.append(Span("fill" if is_password else name, "a.ts", line, now, now + seconds, is_password))
        now += 0.0001 if name == "post" else seconds
    return Attempt("id", "passed", "passed", now, 0, spans=tuple(spans), **fields)


def found(*attempts):
    return [astuple(sink) for sink in time_sinks(attempts, ("playwright.config.ts", 9))]


def login(hashing):
    submission = ("click", 4, 0.1), ("post", 0, hashing), ("toHaveURL", 5, hashing)
    return attempt(("goto", 1, 0.3), ("fill", 2, 0), ("password", 3, 0), *submission, ("goto", 6, 5))


def test_sleeps_add_up_by_line_and_short_ones_are_left_out():
    test = attempt(("waitForTimeout", 7, 0.5), ("waitForTimeout", 8, 0.1), ("networkidle", 9, 0.6))
    assert found(test, test, test) == [("sleep", "a.ts", 7, 1.5, 3), ("network-idle", "a.ts", 9, 1.8, 3)]


def test_a_login_goes_from_its_form_to_the_wait_for_its_result():
    assert found(*[login(0.5)] * 4) == [("login", "a.ts", 3, 3.6, 4), ("password-hashing", "a.ts", 3, 2.0, 4)]
    assert found(*[login(0.05)] * 40) == [("login", "a.ts", 3, 18.0, 40)]
    assert found(login(2), login(2)) == []


def test_page_loads_count_only_from_a_development_server():
    assert found(attempt(("goto", 1, 2))) == []
    assert found(attempt(("goto", 1, 2), has_dev_server=True)) == [
        ("dev-server", "playwright.config.ts", 9, 2.0, 1)
    ]


def shard(spec, *sinks):
    verify = Verification("verified", 1.0, original_seconds=4.0, projects=("chromium",))
    test = PlannedTest(spec, "works", 1, "migrated", "dom", verify=verify)
    plan = Plan((test,), web=WebRun(time_sinks=sinks))
    return spec, json_report.parse(json_report.render_plan(plan, Style()), spec)


def test_the_reports_rank_what_all_shards_found():
    sleep, logins = TimeSink("sleep", "<b>.ts", 7, 2.0, 4), TimeSink("login", "auth.ts", 3, 3.0, 6)
    plan = merge([shard("a.spec.ts", logins, sleep), shard("b.spec.ts", sleep)])
    text = text_report.render_plan(plan, Style())
    assert 0 < text.index("4.0 s  8 fixed sleeps, at <b>.ts:7") < text.index("3.0 s  6 logins, at auth.ts:3")
    assert "`storageState`" in text
    page = html_report.render_plan(plan, Style())
    assert "&lt;b&gt;.ts:7" in page
    assert page.count('style="width: 100.0%"') == page.count('style="width: 25.0%"') == 2

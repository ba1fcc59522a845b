"""Brings a repository's issues in line with the harness gaps: one issue for each, and never a second."""

from dataclasses import replace

from migrator.model import Problem
from migrator.report.issues import wording
from migrator.report.issues.tracker import Issue, Tracker, TrackerError
from migrator.report.ranking import Filing, GapReport, RankedGap


def file_issues(report: GapReport, tracker: Tracker | None, *, limit: int, dry_run: bool) -> GapReport:
    """The report, with what became of each issue. Only a dry run may go without a tracker."""
    try:
        existing = _by_fingerprint(tracker) if tracker else {}
    except TrackerError as error:
        return replace(report, errors=(*report.errors, Problem("", 0, f"No issue was filed: {error}")))

    filings: list[Filing] = []
    errors = list(report.errors)
    creates_left, stopped = limit, False
    for gap in (gap for gap in report.gaps if gap.kind == "harness"):
        issue = existing.get(wording.fingerprint(gap))
        filing = _planned(gap, issue)
        if filing.outcome == "would-create":
            creates_left -= 1
        if filing.outcome.startswith("would-"):
            if stopped or (issue is None and creates_left < 0):
                filing = replace(filing, outcome="deferred")
            elif tracker and not dry_run:
                try:
                    filing = _sent(filing, issue, tracker)
                except TrackerError as error:
                    filing, problem = _failed(filing, error)
                    errors.append(problem)
                    # 422 is about this one issue. Any other error would hit the next request too.
                    stopped = error.status != 422
        filings.append(filing)
    return replace(report, issues=tuple(filings), errors=tuple(errors))


def _by_fingerprint(tracker: Tracker) -> dict[str, Issue]:
    found: dict[str, Issue] = {}
    for issue in tracker.issues():
        key = wording.fingerprint_in(issue.body)
        if key and (key not in found or (found[key].closed and not issue.closed)):
            found[key] = issue
    return found


def _planned(gap: RankedGap, issue: Issue | None) -> Filing:
    title, body = wording.title(gap), wording.body(gap)
    if issue is None:
        return Filing(gap.code, "would-create", title, body)
    if issue.closed:
        return Filing(gap.code, "closed", title, issue.body, issue.url)
    # An edit in the browser saves the body with CRLF.
    current = issue.body.replace("\r\n", "\n")
    body = wording.refreshed(current, body)
    return Filing(gap.code, "unchanged" if body == current else "would-update", title, body, issue.url)


def _sent(filing: Filing, issue: Issue | None, tracker: Tracker) -> Filing:
    if issue:
        tracker.update(issue.number, filing.body)
        return replace(filing, outcome="updated")
    return replace(filing, outcome="created", url=tracker.create(filing.title, filing.body).url)


def _failed(filing: Filing, error: TrackerError) -> tuple[Filing, Problem]:
    if error.answer_lost:
        message = f"The issue for {filing.code} may have been saved, so it was not sent again ({error})."
        return replace(filing, outcome="unknown"), Problem("", 0, f"{message} Run again to find or file it.")
    return replace(filing, outcome="failed"), Problem("", 0, f"The issue for {filing.code} failed: {error}")

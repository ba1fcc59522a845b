from dataclasses import replace

import pytest
from chromium import CHROMIUM
from playwright.sync_api import expect, sync_playwright
from sample_plans import ODD_TEXT, SAMPLE, with_text

from migrator.model import OutputFile, Plan
from migrator.report import render, render_gaps
from migrator.report.code_view import reviews
from migrator.report.ranking import rank


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page from disk. It must log no error and load nothing else."""
    page = browser.new_page(offline=True)
    trouble, requests = [], []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    file = tmp_path / "report.html"

    def open_page(html):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert (trouble, requests) == ([], [file.as_uri()])


def test_charts_the_totals_and_ranks_the_gaps(show):
    page = show(render(SAMPLE, "html"))
    chart = page.locator("figure").first
    expect(chart.locator("li")).to_have_text(["2 migrated", "2 blocked", "1 browser-only", "1 skipped"])
    widths = [bar.bounding_box()["width"] for bar in chart.locator(".bar span").all()]
    assert widths[0] == pytest.approx(2 * widths[2], abs=1)
    expect(page.locator(".gap-row:visible .name code")).to_have_text(["upload", "oauth"])


def test_shows_source_beside_output_with_each_assertion_marked(show):
    page = show(render(SAMPLE, "html"))
    test = page.locator(".test").first
    test.locator("summary").click()
    source, output = test.locator(".source"), test.locator(".output")
    expect(source.locator(".line.exact")).to_contain_text("6  expect(po.files())")
    expect(source.locator(".line.projected + .remark")).to_have_text(
        "Sees stored messages, not rendered ones."
    )
    expect(source.locator(".elsewhere")).to_contain_text("exact e2e/po.ts:40")
    expect(output).to_contain_text("beforeAll(setUp)")
    expect(output).not_to_contain_text("lists notes")
    left, right = source.bounding_box(), output.bounding_box()
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"] + 1
    expect(page.locator(".diff .added:visible")).to_have_text("+new list")


def test_filters_tests(show):
    page = show(render(SAMPLE, "html"))
    titles = page.locator(".test:visible .title")
    page.get_by_label("blocked", exact=True).check()
    expect(titles).to_have_text(["shares", "shares twice"])
    page.get_by_label("Filter tests").fill("OAuth")
    expect(titles).to_have_text(["shares twice"])
    expect(page.locator(".spec:visible")).to_have_count(1)
    page.get_by_role("button", name="Expand all").click()
    expect(page.locator(".test[open]")).to_contain_text("Next: Add oauth.")


@pytest.mark.parametrize(
    "html", [render(with_text(ODD_TEXT), "html"), render_gaps(rank(with_text(ODD_TEXT)), "html")], ids=len
)
def test_text_stays_text_and_fits_a_phone(show, html):
    page = show(html)
    page.set_viewport_size({"width": 380, "height": 700})
    expect(page.locator("script")).to_have_count(1)
    expect(page.locator(".gap-row .name")).to_contain_text('<script>window.ran=1</script> "q" {{ 7*7 }}')
    assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 380]


DOM_FILE = """test.describe("a", () => {
  test('it\\'s', async () => {
    first();
  });
});
test.describe("b", () => {
  test(
    "it's",
    async () => second(),
  );
  test(`made ${n}`, () => {});
});
"""


@pytest.mark.parametrize(
    ("path", "lines"),
    [(("a", "it's"), (2, 4)), (("b", "it's"), (7, 10)), (("b", "made 1"), (6, 12)), (("?",), (1, 12))],
)
def test_finds_the_narrowest_block_of_the_output(path, lines):
    test = replace(SAMPLE.tests[0], target="dom", vitest_path=path)
    [review] = reviews(Plan((test,), (OutputFile(test.output, DOM_FILE),)))
    assert (review.output[0].number, review.output[-1].number) == lines

import json

import pytest

from migrator.codemod.vitest.result_files import ResultFiles, Stored
from migrator.project.masking.mask import MASKED, Mask
from migrator.project.masking.reports import masked
from migrator.report import render
from migrator.verify.noise import agree

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJtZSJ9.c2lnbmF0dXJl"


def shown(text):
    return MASKED.sub("#", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  - cookie: sid=abc; theme=dark\n  - accept: */*", "  - cookie: sid=#; theme=#\n  - accept: */*"),
        ("  - set-cookie: sid=s%3A12345678; Path=/\ns:12345678", "  - set-cookie: sid=#; Path=/\n#"),
        ("- Authorization: Basic bWU6cGFzcw==", "- Authorization: Basic #"),
        (
            '{"x-api-key":"k1","user":"me","newPassword":"pw"}',
            '{"x-api-key":"#","user":"me","newPassword":"#"}',
        ),
        (
            '- textbox "Password" [active]: hunter 2\n- text: hunter 2',
            '- textbox "Password" [active]: #\n- text: #',
        ),
        ('<input value="x1" id="a" type="password"/>', '<input value="#" id="a" type="password"/>'),
        ("GET /reset?access_token=abc&page=2", "GET /reset?access_token=#&page=2"),
        (f"expected {JWT} at redis://:hunter2@localhost", "expected # at redis://:#@localhost"),
        ('Unexpected token: "<", max_tokens=9, {"key":"Enter"}', None),
    ],
)
def test_text_that_gives_a_secret_away(tmp_path, text, expected):
    mask = Mask(tmp_path)
    assert shown(mask.text(text)) == (expected or text)
    assert mask.text(mask.text(text)) == mask.text(text)


@pytest.mark.parametrize(
    ("name", "value", "text", "expected"),
    [
        (
            "db_pass",
            'ä "b"&c',
            'ä "b"&c, ä \\"b\\"&c, c=%C3%A4+%22b%22%26c, ä &quot;b&quot;&amp;c',
            "#, #, c=#, #",
        ),
        ("STRIPE_KEY", "sk_0123456789abcdefgh", "expected 'sk_0123456789ab…' to be", "expected '#…' to be"),
        ("ADMIN_PWD", "admin", 'fill("admin") at e2e/admin.spec.ts', 'fill("#") at e2e/admin.spec.ts'),
        ("password", 'a\tb "cd"', 'textbox "Wort": "a b \\"cd\\""', 'textbox "Wort": "#"'),
        ("password", "correct horse", "Ym9iOmNvcnJlY3QgaG9yc2U=", "Ym9iOmNv#c2U="),
        ("cookie", "a=1; sid=0123456789", "1 0123456789", "1 #"),
        ("authorization", "Basic bWU6aHVudGVyMg==", "hunter2", "#"),
        ("AUTH_URL", "http://localhost:3000", "http://localhost:3000", None),
        ("USE_TOKEN", "true", "true", None),
        ("PWD", "/home/me", "/home/me", None),
    ],
)
def test_a_named_secret_wherever_it_recurs(tmp_path, name, value, text, expected):
    mask = Mask(tmp_path)
    mask.learn_named([(name, value)])
    assert shown(mask.text(text)) == (expected or text)


@pytest.mark.parametrize(
    "shape",
    ["<p>sid={}…</p>", "expected '{}...' to", "1) <p>…</p> aka getByRole('row', {{ name: 'a {}' }}).first()"],
)
@pytest.mark.parametrize("secret", ["hunter22", "correct horse battery"])
def test_a_truncated_secret_of_any_length(tmp_path, shape, secret):
    for length in range(4, len(secret) + 1):
        mask, text = Mask(tmp_path), shape.format(secret[:length])
        mask.learn([secret])
        assert mask.occurs_in(text)
        assert shown(mask.text(text)) == shape.format("#")


def test_a_short_prefix_is_masked_only_where_a_message_is_truncated(tmp_path):
    mask = Mask(tmp_path)
    mask.learn(["Password123!", "Loader-9876"])
    assert shown(mask.text("Load… aka getByLabel('Password')")) == "#… aka getByLabel('Password')"
    assert mask.text("getByText('Load')") == "getByText('Load')"
    assert mask.known_in("Load…") == "Load…"


def test_masks_compare_as_their_secrets_do_and_only_within_a_project(tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    for root in (one, other):
        root.mkdir()
        ResultFiles(root).write(root / ".migrate/verify/a/run-1.json", Stored(2))
    texts = ["Bearer 0123456789", "Bearer 0123456789", "Bearer 0123456780"]
    first, again, changed = map(Mask(one).text, texts)
    assert first == again != changed
    assert Mask(one).text(texts[0]) == first != Mask(other).text(texts[0])


def test_records_of_version_1_are_masked_when_first_read(tmp_path):
    typed = {"kind": "action", "name": "fill", "args": '["hunter2"]', "element": '<input type="password">'}
    runs = {
        "a/run-1-stale.json": {
            "path": ["hunter2"],
            "errors": ["- text: hunter2\n  - cookie: sid=0123456789"],
        },
        "b/original-1.json": {"path": ["b"], "trace": {"steps": [typed]}},
    }
    folder = tmp_path / ".migrate/verify"
    for path, run in runs.items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text(json.dumps({"version": 1, "first": run}, separators=(",", ":")))
    ResultFiles(tmp_path)
    failed, traced = (json.loads(shown((folder / path).read_text()))["first"] for path in runs)
    assert failed == {"path": ["hunter2"], "errors": ["- text: #\n  - cookie: sid=#"]}
    assert traced["trace"]["steps"] == [typed | {"args": '["#"]'}]
    # A later process knows the password only by its digest.
    assert shown(Mask(tmp_path).text("it was hunter2.")) == "it was #."


@pytest.mark.parametrize("shape", ["Authorization: access {} at {}", "?token={}:{}", '{{"token":"{} x{}"}}'])
def test_a_mask_hides_no_difference_beside_a_value_that_varies(tmp_path, shape):
    def runs(word, *times):
        return [mask.text(shape.format(word, 1700000000000 + time)) for time in times]

    mask = Mask(tmp_path)
    assert agree(runs("granted", 1), runs("granted", 2, 3))
    assert not agree(runs("granted", 1, 4), runs("DENIED", 2, 3))


def test_short_passwords_and_the_keyboard_are_masked_by_the_field_that_has_the_focus(tmp_path):
    field = {"kind": "action", "target": "getByLabel('Kennwort')", "element": '<input type="password">'}
    keys = [("type", "hunter2"), ("press", "x"), ("press", "Tab"), ("type", "Anna")]
    steps = [field | {"name": "fill", "args": '["Zq7"]'}]
    steps += [{"kind": "action", "name": name, "args": f'["{text}"]'} for name, text in keys]
    Mask(tmp_path).run({"steps": steps})
    assert [shown(step["args"])[2:-2] for step in steps] == ["#", "#", "#", "Tab", "Anna"]


def test_a_password_that_a_spec_spells_is_in_no_report(plan_spec, corpus_root):
    text = """import { test } from "./helpers/test_helper";
    const logIn = (page, word) => page.getByLabel("Password").fill(word);
    test("a", async ({ page }) => { await logIn(page, "hunter2"); await page.fill("#pwd", "hunter3"); });"""
    report = render(masked(plan_spec(text), corpus_root), "json")
    assert "hunter" not in report and 'logIn(page, \\"***\\")' in report

import pytest

from migrator.errors import InputError
from migrator.project.config import CallMapping, Config, load_config, parse_config

FULL = '''
version = 1
profile = "harness"
output_dir = "./tests\\\\fast/"
protected = ["tests/harness/**"]
rule_modules = ["tools/rules.py"]
glue.dom = "tests/glue.ts"

[harness]
preamble = """
import { start } from "./harness";
"""
fixture = "app"

[calls]
"app.login" = "harness.login($1)"
"app.seesInbox" = { to = "harness.inbox()", options = ["timeout"], assertion = "projected", note = "no DOM" }
'''


def test_reads_every_kind_of_key():
    config = parse_config(FULL)
    assert config.output_dir == "tests/fast"
    assert config.rule_modules == ("tools/rules.py",)
    assert config.glue == {"dom": "tests/glue.ts"}
    assert config.harness.preamble == 'import { start } from "./harness";\n'
    assert config.calls == {
        "app.login": CallMapping("harness.login($1)"),
        "app.seesInbox": CallMapping("harness.inbox()", ("timeout",), "projected", "no DOM"),
    }


@pytest.mark.parametrize("profile", ["spa", "web"])
def test_the_file_of_an_earlier_web_app_still_opens(profile):
    top = (
        f'version = 1\nprofile = "{profile}"\noutput_dir = "fast"\nplaywright_command = ["node", "e2e.mjs"]\n'
    )
    config = parse_config(f'{top}[{profile}]\nenvironment = "jsdom"\nenv = {{ A = "b" }}\n')
    assert config == Config(profile=profile, output_dir="fast", playwright_command=("node", "e2e.mjs"))


def test_no_file_means_defaults(tmp_path):
    assert load_config(tmp_path) == Config()


def test_bom_and_crlf_change_nothing(tmp_path):
    (tmp_path / "migrate.toml").write_bytes(FULL.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_config(tmp_path) == parse_config(FULL)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ('# note\n\noutputdir = "x"', 3, "unknown key `outputdir`; did you mean `output_dir`?"),
        ('[harness]\nsetup = "x"\npremble = "y"', 3, "`harness.premble`; did you mean `preamble`?"),
        ("version = 1\n[harnes]", 2, "did you mean `harness`?"),
        ("[harness]\nzzz = 1", 2, "the keys here are preamble, "),
        ('profile = "Harness"', 1, 'did you mean "harness"?'),
        ('protected = "x"', 1, '`protected` must be a list of strings, not "x"'),
        ('version = 1\nprotected = [\n"a",\n2,\n]', 2, 'must be a list of strings, not ["a", 2]'),
        ("version = true", 1, "must be a whole number, not true"),
        ("future = 1\nversion = 2", 2, "version 2 is unknown"),
        ('output_dir = "a/../../b"', 1, "inside the project"),
        ('output_dir = "/tmp"', 1, "inside the project"),
        ("templates = 'C:\\x'", 1, "inside the project"),
        ('support_dir = ""', 1, "must be a path"),
        ('[glue]\ndomm = "x"', 2, "did you mean `dom`?"),
        ('[calls]\napp.login = "x"', 2, 'needs quotes, as in "app.login"'),
        ('[calls]\n"app.login()" = "x"', 2, "must name a call"),
        ('[calls]\n"a.b" = { note = "x" }', 2, '`calls."a.b"` needs the key `to`'),
        ('[calls]\n"a.b" = { to = "x", assertion = "projected" }', 2, "needs a `note`"),
        (
            '[calls]\n"a.b" = "x"\n"a.c" = { to = "x", accounts_for = 1 }',
            3,
            "must be a list of strings, not 1",
        ),
        ("version = 1\nharness = 2026-01-01", 2, "`harness` must be a table"),
        ("version = 1\nprofile = spa\n", 2, "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_line(source, line, message, newline):
    with pytest.raises(InputError) as caught:
        parse_config(source.replace("\n", newline))
    assert (caught.value.file, caught.value.line) == ("migrate.toml", line)
    assert message in caught.value.message


def test_other_encodings_are_named(tmp_path):
    (tmp_path / "migrate.toml").write_text("version = 1", encoding="utf-16")
    with pytest.raises(InputError, match="UTF-8"):
        load_config(tmp_path)


def test_a_link_may_not_lead_out_of_the_project(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    (root / "out").symlink_to(tmp_path, target_is_directory=True)
    (root / "migrate.toml").write_text('output_dir = "out/tests"')
    with pytest.raises(InputError, match="links outside it"):
        load_config(root)

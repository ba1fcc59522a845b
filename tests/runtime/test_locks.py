"""A version that moves is told from one that is added, in each kind of lock file."""

import pytest

from migrator.project.package_locks import moved, resolutions

# vite gets postcss at OURS, and another package gets it at THEIRS, in a higher folder where there are any.
LOCKS = [
    (
        "package-lock.json",
        """{"packages": {"": {"dependencies": {"vite": "7", "other": "1"}},
        "node_modules/vite": {"version": "7.0.0", "dependencies": {"postcss": "^8"}},
        "node_modules/vite/node_modules/postcss": {"version": "OURS"},
        "node_modules/NAME": {"version": "1.0.0", "dependencies": {"postcss": "^8.5"}},
        "node_modules/postcss": {"version": "THEIRS"}}}""",
    ),
    (
        "npm-shrinkwrap.json",
        """{"dependencies": {"NAME": {"version": "1.0.0"},
        "vite": {"version": "7.0.0", "requires": {"postcss": "^8"},
        "dependencies": {"postcss": {"version": "OURS"}}}}}""",
    ),
    (
        "pnpm-lock.yaml",
        "snapshots:\n  vite@7.0.0(NAME@1.0.0):\n    dependencies:\n      postcss: OURS(NAME@1.0.0)\n"
        "  NAME@1.0.0:\n    dependencies:\n      postcss: THEIRS\n",
    ),
    ("yarn.lock", '# v1\n\npostcss@^8, postcss@8:\n  version "OURS"\n\npostcss@NAME:\n  version "THEIRS"\n'),
    (
        "yarn.lock",
        '__metadata:\r\n  version: 8\r\n\r\n"postcss@npm:^8":\r\n  version: OURS\r\n\r\n'
        '"postcss@npm:NAME":\r\n  version: THEIRS\r\n',
    ),
    (
        "bun.lock",
        """{"workspaces": {"": {"dependencies": {"vite": "7",},},}, "packages": {
        "vite": ["vite@7.0.0", "", {"dependencies": {"postcss": "^8"}}, "sha"],
        "vite/postcss": ["postcss@OURS", "", {}, "sha"],
        "NAME": ["NAME@1.0.0", "", {"dependencies": {"postcss": "^8.5"}}, "sha"],
        "postcss": ["postcss@THEIRS", "", {}, "sha"],}}""",
    ),
]


@pytest.mark.parametrize(("name", "text"), LOCKS, ids=[name for name, _ in LOCKS])
def test_moves(name, text):
    def read(ours, other, theirs):
        return resolutions(name, text.replace("OURS", ours).replace("NAME", other).replace("THEIRS", theirs))

    before = read("8.4.1", "old", "8.4.1")
    assert moved(before, read("8.4.1", "new", "8.5.9")) == []
    assert moved(before, read("8.5.9", "new", "8.5.9")) == [("postcss", "8.4.1", "8.5.9")]

"""`migrate init --install` in harness projects that hold a copy of the runtime of 0.2.0."""

import pytest
from compat_support import Checkout

from migrator.codemod.profiles import profile_for
from migrator.codemod.syntax.tree import Source
from migrator.codemod.syntax.tree_shaking import exports
from migrator.project.checkout import Project

SUPPORT = "tests/migrated/support"
# What chat_support.ts of 0.2.0 exported. Released tests import these for good.
RELEASED_HELPERS = """
AI_RULES_PROMPT appName chatUrl createApp importApp newChat selectChatMode startApp invoke readSettingsFile
toggleSetting updateSettings Chat approveProposal attachFiles cancelTurn expectSuccess rejectProposal
retryTurn undoTurn Turn appFiles dumpIndexInChat transcript withoutVersionNumbers matchLikePlaywright
poll sleep snapshotText step toPass
"""


def support(checkout):
    folder = checkout.root / SUPPORT
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*.*")}


@pytest.mark.release
def test_the_released_tests_of_0_2_0_pass_without_the_copy(tmp_path):
    checkout = Checkout.thaw("shop", tmp_path, "0.2.0")
    assert "files of an earlier runtime" in checkout.migrate("doctor", code=1).stdout
    checkout.upgrade()
    assert not [path for path in support(checkout) if path.startswith(("runtime/", "page/"))]
    assert not [line for line in checkout.changes() if line.endswith((".test.ts", ".snap"))]
    assert [state for file in checkout.vitest().values() for state in file.values()] == ["passed"] * 5
    assert "earlier runtime" not in checkout.upgrade()


def test_every_helper_that_a_released_test_may_import_is_offered(corpus_root):
    profile = profile_for(Project.open(corpus_root))
    index = profile.backends(profile.context())[0].support_files()[0]
    assert set(RELEASED_HELPERS.split()) <= exports(Source(index.path, index.content)).keys()


def test_a_file_of_the_copy_that_is_edited_or_imported_keeps_it(tmp_path):
    shop = Checkout.thaw("shop", tmp_path, "0.2.0")
    copied = next(
        path for path in sorted(support(shop)) if path.startswith("runtime/") and path.endswith(".mjs")
    )
    shop.write(f"{SUPPORT}/{copied}", "// Our fix.\n" + shop.read(f"{SUPPORT}/{copied}"))
    shop.write("src/own.ts", f'import "../{SUPPORT}/{copied}";\n')
    before = support(shop)
    assert f"{copied}: src/own.ts imports this file" in shop.upgrade("--force", code=2)
    (shop.root / "src/own.ts").unlink()
    assert f"{copied}: edited" in shop.upgrade(code=2)
    assert support(shop) == before
    shop.upgrade("--force")
    assert copied not in support(shop)

"""Faults at every step of migrate and prune. Each file stays whole, and no test leaves both suites."""

import errno
import itertools
import multiprocessing
import os
import shutil
import signal
import sys

import pytest
from workflow_support import (
    OUT,
    all_verified,
    browser_case,
    chat_app,
    commit,
    listed_by_title,
    migrate,
    migrate_process,
    node_case,
    put,
    report,
    spec,
    tree,
)

from migrator.codemod.output.writer import Writer
from migrator.codemod.vitest import cached_verdicts
from migrator.project.checkout import Project

resource = pytest.importorskip("resource", reason="the faults are injected into a forked process")
COMMANDS = {"migrate": ["e2e-tests", "--target", "node"], "prune": ["prune", "e2e-tests"]}


@pytest.fixture(scope="module")
def stand_ins():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cached_verdicts, "current", all_verified)
        patch.setattr("migrator.codemod.prune.list_check.list_suite", listed_by_title)
        yield


@pytest.fixture(scope="module", params=COMMANDS)
def shared_scene(request, tmp_path_factory, stand_ins):
    """A checkout, a command that has files to create, update and delete in it, and both end states."""
    folder = tmp_path_factory.mktemp(request.param)
    files = {
        "e2e-tests/a.spec.ts": spec(node_case("first"), browser_case("second")),
        "e2e-tests/b.spec.ts": spec(node_case("third")),
        "e2e-tests/snapshots/b.spec.ts_third-1.txt": "baseline",
    }
    root = chat_app(folder / "start", files)
    report(root, *COMMANDS["migrate"])
    if request.param == "migrate":
        put(root, {f"{OUT}/__snapshots__/b.integration.test.ts.snap": "recorded"})
        put(root, {"e2e-tests/a.spec.ts": spec(node_case("first"), node_case("second"))})
        put(
            root,
            {"e2e-tests/b.spec.ts": spec(browser_case("third")), "e2e-tests/c.spec.ts": spec(node_case("c"))},
        )
    command = COMMANDS[request.param]
    done = shutil.copytree(commit(root), folder / "done")
    report(done, *command)
    return root, command, tree(root), tree(done)


@pytest.fixture
def scene(shared_scene, tmp_path):
    root, *rest = shared_scene
    return shutil.copytree(root, tmp_path / "start"), *rest


def forked(root, command, inject):
    def child():
        inject()
        os._exit(migrate(root, *command).exit_code)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(120)
    return process.exitcode


def assert_nothing_lost(root, old, new):
    now = {path: data for path, data in tree(root).items() if not path.endswith(".migrate-tmp")}
    for path in {*old, *new, *now}:
        assert now.get(path) in (old.get(path), new.get(path)), path
    if "e2e-tests/b.spec.ts" in now:
        assert "e2e-tests/snapshots/b.spec.ts_third-1.txt" in now
    # Not even a forced run afterwards may drop a test.
    report(root, *COMMANDS["migrate"], "--force")
    suites = b"".join(data for path, data in tree(root).items() if path.endswith((".spec.ts", ".test.ts")))
    for title in (b"first", b"second", b"third"):
        assert b'test("%s"' % title in suites or b'it("%s"' % title in suites


def test_a_kill_at_any_step(scene, tmp_path):
    start, command, old, new = scene
    for step in itertools.count():

        def inject(step=step):
            counter = itertools.count()

            def hook(event, arguments):
                is_step = event == "os.rename" or (event == "os.remove" and os.path.exists(arguments[0]))
                if is_step and next(counter) == step:
                    os.kill(os.getpid(), signal.SIGKILL)

            sys.addaudithook(hook)

        root = shutil.copytree(start, tmp_path / str(step))
        if (code := forked(root, command, inject)) == 0:
            break
        assert code == -signal.SIGKILL
        for is_committed in (False, True) if "prune" in command else ():
            again = shutil.copytree(root, tmp_path / f"{step}-{is_committed}")
            for draft in again.rglob("*.migrate-tmp") if is_committed else ():
                draft.unlink()
            report(commit(again) if is_committed else again, *command)
            assert tree(again) == new
        assert_nothing_lost(root, old, new)
        if "prune" not in command:
            assert tree(root) == new
    assert step >= 4


def test_a_full_disk(scene):
    root, command, old, new = scene
    assert forked(root, command, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))) == 2
    assert not [path for path in tree(root) if path.endswith(".migrate-tmp")]
    assert_nothing_lost(root, old, new)


def test_a_read_only_folder(scene, tmp_path):
    start, command, old, new = scene
    for number, folder in enumerate([OUT, "e2e-tests"] if "prune" in command else [OUT]):
        root = shutil.copytree(start, tmp_path / str(number))

        # Permissions do not stop the root user, whom CI often runs as.
        def deny(event, arguments, place=root / folder):
            changes = event in ("os.remove", "os.rename") or (event == "open" and "x" in str(arguments[1]))
            if changes and os.path.dirname(str(arguments[0])) == str(place):
                raise OSError(errno.EROFS, os.strerror(errno.EROFS))

        assert forked(root, command, lambda deny=deny: sys.addaudithook(deny)) == 2
        assert "prune" not in command or tree(root) == old
        assert_nothing_lost(root, old, new)


def test_a_second_run_at_the_same_time(scene):
    root, command, old, _ = scene
    with Writer(Project.open(root)).locked():
        result = migrate_process(root, *command)
        assert migrate(root, *command, "--dry-run").exit_code == 0
    assert result.returncode == 2
    assert b"another migrate run" in result.stderr
    assert tree(root) == old

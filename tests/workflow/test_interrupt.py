"""Ctrl-C ends a run with the shell's usual code."""

from workflow_support import migrate_process, put

INTERRUPTS = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.raise_signal(signal.SIGINT)
"""


def test_an_interrupt_exits_130(corpus_root):
    config = 'rule_modules = ["rules.py"]\n'
    put(corpus_root, {"migrate.toml": config, "rules.py": INTERRUPTS, "e2e-tests/a.spec.ts": ""})
    done = migrate_process(corpus_root, "e2e-tests", "--allow-rule-modules")
    assert done.returncode == 130, done.stderr
    assert b"Traceback" not in done.stderr

"""Puts the runtime's tarball and the emulator in the wheel."""

import runpy
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):
    def initialize(self, version, build_data):
        # The package cannot be imported yet: its dependencies are not there.
        build = runpy.run_path(str(Path(self.root, "migrator/runtime/build.py")))
        tarball = build["tarball"](Path(self.root))
        emulator = build["emulator"](Path(self.root))
        # An editable install follows the checkout, and builds again when that changes.
        if version != "editable":
            build_data["force_include"][str(tarball)] = "migrator/runtime/runtime.tgz"
            for file in emulator.iterdir():
                build_data["force_include"][str(file)] = f"migrator/runtime/{build['EMULATOR']}/{file.name}"

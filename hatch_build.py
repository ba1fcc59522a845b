"""Puts the runtime's tarball in the wheel."""

import runpy
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):
    def initialize(self, version, build_data):
        # The package cannot be imported yet: its dependencies are not there.
        build = runpy.run_path(str(Path(self.root, "migrator/runtime/build.py")))
        tarball = build["tarball"](Path(self.root))
        # An editable install follows the checkout, and builds again when that changes.
        if version != "editable":
            build_data["force_include"][str(tarball)] = "migrator/runtime/runtime.tgz"

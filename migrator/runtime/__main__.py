"""`python -m migrator.runtime NODE_MODULES` puts the current runtime there, for work on the tool itself."""

import sys
from pathlib import Path

from migrator.runtime import package

package.unpack(Path(sys.argv[1]))

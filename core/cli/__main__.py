"""Makes `python -m metabounds.core.cli` do the same as the installed `metabounds` command.

All of the work is in `main`, in this package's `__init__.py`.
"""

import sys

from . import main

sys.exit(main())

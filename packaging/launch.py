"""The bundle's entry point: the command line if it is called `vicon`, and otherwise the window."""

import sys
from pathlib import Path

if Path(sys.executable).stem == "vicon":
    from vicon_core.cli import main
else:
    from vicon_app.main import main

sys.exit(main())

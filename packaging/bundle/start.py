"""Where a bundle's programs start."""

import os
import sys

from review_app.cli.main import main

if sys.platform == "linux":
    # The file manager that "Show the folder" starts must load the system's libraries, not the bundle's.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ.pop("QT_PLUGIN_PATH", None)
main()

"""Where a bundle's programs start."""

import multiprocessing
import os
import sys

from review_app.cli.main import main

multiprocessing.freeze_support()
if sys.platform == "linux":
    # The file manager that "Show the folder" starts must load the system's libraries, not the bundle's.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ.pop("QT_PLUGIN_PATH", None)
    # So the process that writes a large workbook has to find the bundle's again.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
main()

"""Launch to the welcome page, beside an empty PySide6 window: python benchmarks/launch.py [runs]

Each run is a whole process, which ends when its window has first been painted. Processor time is steadier than the
clock on a busy machine, so both are given.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

UNTIL_PAINTED = """
import os, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

def end():
    print(time.process_time(), flush=True)
    os._exit(0)

QMainWindow.paintEvent = lambda window, event: QTimer.singleShot(0, end)
"""
EMPTY = "app = QApplication([]); window = QMainWindow(); window.resize(1366, 740); window.show(); app.exec()"
OURS = "from review_app.cli.main import main; main()"
CASES = {"empty window": (EMPTY, "en"), "welcome page": (OURS, "en"), "welcome page, Chinese": (OURS, "zh")}


def launch(program: str, language: str, data: str) -> tuple[float, float]:
    environment = os.environ | {"REVIEW_APP_DATA": data, "REVIEW_APP_LANGUAGE": language}
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", UNTIL_PAINTED + program], env=environment, timeout=60)
    return float(output), time.perf_counter() - start


def main(runs: int) -> None:
    with tempfile.TemporaryDirectory() as data:
        # The first round only fills the caches.
        rounds = [[launch(*case, data) for case in CASES.values()] for _round in range(runs + 1)][1:]
    medians = [[statistics.median(kind) for kind in zip(*times, strict=True)] for times in zip(*rounds, strict=True)]
    for name, (processor, clock) in zip(CASES, medians, strict=True):
        print(
            f"{name:22} processor {processor:.3f} s ({processor / medians[0][0]:.2f}x)"
            f"   clock {clock:.3f} s ({clock / medians[0][1]:.2f}x)"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 11)

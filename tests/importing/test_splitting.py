import subprocess
import sys

PROGRAM = """
import atexit, threading
from review_app.importing.formats.splitting import Splitting
atexit.register(lambda: print(threading.active_count()))
Splitting("a.csv", b"1,a,b,c\\n" * 3_000_000)
"""


def test_a_program_that_ends_while_a_file_is_split_does_not_end_under_the_reader():
    ended = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout.strip(), ended.stderr) == (0, "1", "")


OUTLIVING = """
import threading
from review_app.importing.formats.splitting import Splitting

def read():
    threading.main_thread().join()
    try:
        print(sum(map(len, Splitting("a.csv", b"1,a\\n" * 100).blocks())))
    except Exception as error:
        print(type(error).__name__)

threading.Thread(target=read).start()
"""


def test_a_thread_that_outlives_the_program_is_not_given_part_of_a_file():
    assert subprocess.check_output([sys.executable, "-c", OUTLIVING], text=True).strip() == "Cancelled"

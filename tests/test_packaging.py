"""The scripts around the app. `packaging/check_install.py` tries the installed app itself."""

import configparser
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[1] / "packaging"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="shell scripts")


@pytest.mark.parametrize("launcher", ["start-linux.sh", "start-macos.command"])
def test_a_launcher_finds_the_set_up_from_any_folder(tmp_path, launcher):
    clone = tmp_path / "my 克隆"
    shutil.copytree(PACKAGING / "launchers", clone / "launchers")
    (clone / "bootstrap.py").write_text("import sys; print(sys.argv[1:])")
    result = subprocess.run([clone / "launchers" / launcher, "a b.csv"], capture_output=True, text=True, check=True)
    assert result.stdout == "['a b.csv']\n"


def test_the_desktop_entry_starts_the_bundle_and_can_be_removed(tmp_path):
    bundle, data = shutil.copytree(PACKAGING / "bundle" / "linux", tmp_path / "100% $mine"), tmp_path / "my data"
    for name in ("review-app", "review-app.svg"):
        (bundle / name).touch()
    environment = os.environ | {"XDG_DATA_HOME": str(data)}
    subprocess.run([bundle / "install.sh"], env=environment, check=True)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(data / "applications" / "review-app.desktop", encoding="utf-8")
    program, files = shlex.split(entry["Desktop Entry"]["Exec"])
    assert (Path(program).resolve(), files) == (bundle / "review-app", "%F")
    subprocess.run([bundle / "install.sh", "--remove"], env=environment, check=True)
    assert [*data.rglob("review-app.*"), *(data / "review-app").iterdir()] == []

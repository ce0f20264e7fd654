"""An earlier release, unpacked from the repository and compiled, as a baseline."""

import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import ROOT

COMMITS = {"1.0.0": "fd3fc66", "2.0.0": "6847d67"}


@contextmanager
def checkout_of(version):
    with TemporaryDirectory() as folder:
        archive, commit = Path(folder, "release.zip"), COMMITS[version]
        if subprocess.call(["git", "archive", "-o", archive, commit], cwd=ROOT):
            sys.exit(f"Version {version} is commit {commit}. Run this in a clone that has the whole history.")
        with zipfile.ZipFile(archive) as files:
            files.extractall(folder)
        if Path(folder, "resources", "installers", "compiling.py").exists():
            subprocess.run([sys.executable, "-m", "resources.installers.compiling"], cwd=folder, check=True)
        yield folder

"""Version 1.0.0, unpacked from the repository, as a baseline."""

import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import ROOT

COMMIT = "fd3fc66"


@contextmanager
def version_1():
    with TemporaryDirectory() as folder:
        archive = Path(folder, "version-1.zip")
        if subprocess.call(["git", "archive", "-o", archive, COMMIT], cwd=ROOT):
            sys.exit(f"Version 1.0.0 is commit {COMMIT}. Run this in a clone that has the whole history.")
        with zipfile.ZipFile(archive) as files:
            files.extractall(folder)
        yield folder

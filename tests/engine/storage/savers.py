"""Programs that save until they are done or killed, and print each confirmed save."""

import importlib
import os
import random
import signal
import sys
import time
from itertools import cycle, islice

from engine.files.folders import user_folders
from tests.engine.storage.samples import LIBRARIES, sample

EARLY_KILLS = 30
SAMPLES = {noun: [sample(noun, size, str(size)) for size in (8, 64, 200)] for noun in LIBRARIES}


def save(noun, count):
    library = LIBRARIES[noun](user_folders().data)
    for place in islice(cycle(range(len(SAMPLES[noun]))), count):
        os.write(1, f"{library.save(SAMPLES[noun][place])} {place}\n".encode())


def kill_during_saves(noun, times):
    """The first kills come while the library is being made. Each later one waits until saving is under way."""
    importlib.import_module("filelock")  # Otherwise most kills would land in its import.
    dice, (under_way, announce) = random.Random(1), os.pipe()
    for number in range(times):
        waits = number >= EARLY_KILLS
        if not (child := os.fork()):
            try:
                save(noun, int(waits))
            finally:
                os.write(announce, b"." * waits)
            save(noun, None)
        if waits:
            os.read(under_way, 1)
        time.sleep(dice.uniform(0, 0.02))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    sys.stdin.readline()  # so that several can start at one moment
    {"save": save, "kill": kill_during_saves}[sys.argv[1]](sys.argv[2], int(sys.argv[3]))

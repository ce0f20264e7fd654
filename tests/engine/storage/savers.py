"""Programs that save until they are done or killed, and print each confirmed save."""

import os
import random
import signal
import sys
import time
from itertools import cycle, islice

from engine import MapSettings, generate_map
from engine.folders import user_folders
from engine.storage.library import MapLibrary

MAPS = [generate_map(MapSettings(size), str(size)) for size in (8, 64, 200)]


def save(count):
    library = MapLibrary(user_folders().data)
    for place in islice(cycle(range(len(MAPS))), count):
        os.write(1, f"{library.save(MAPS[place])} {place}\n".encode())


def kill_during_saves(times):
    dice = random.Random(1)
    for _ in range(times):
        if not (child := os.fork()):
            save(None)
        time.sleep(dice.uniform(0, 0.04))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    sys.stdin.readline()  # so that several can start at one moment
    {"save": save, "kill": kill_during_saves}[sys.argv[1]](int(sys.argv[2]))

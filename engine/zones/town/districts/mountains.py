"""Mountains: rock that climbs in many more ledges, to snow on the summits."""

from engine.zones.looks import MOUNTAINS
from engine.zones.town.districts.rock import Rock


class Mountains(Rock):
    look = MOUNTAINS
    levels = (0.42, 0.52, 0.62, 0.7, 0.78, 0.86, 0.93, 1.0)
    paling = 1.45

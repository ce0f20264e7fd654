"""Version 2 of the map file, the map code and the preset. It adds rectangles, hexes, places, pins and fair shares,
and the looks, names and drawing of a town.
"""

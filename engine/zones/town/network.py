"""Which sides of the mesh become roads, streets and lanes."""

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.grid.zone_ids import Indices
from engine.zones.looks import BUILT, FIELDS, ROCK, WOODS
from engine.zones.town.geometry import (
    Points,
    Shapes,
    as_shapes,
    directions,
    heading,
    lengths,
    segments,
    spots,
    touching,
)
from engine.zones.town.mesh import Mesh
from engine.zones.town.roads import LANE, LONGEST_BRIDGE, ROAD, STREET, Roads
from engine.zones.town.routes import Groups, Router
from engine.zones.town.terrain import Terrain

_SHARES = np.linspace(0, 1, 9)[:, None]
_SLOWER = {WOODS: 0.4, FIELDS: 0.3, ROCK: 2.0}
_LONGEST_TRACK = 16
_WAYS_OUT = 4


class Network:
    def __init__(self, terrain: Terrain, mesh: Mesh, wall: Shapes) -> None:
        self._terrain, self._nodes, self._edges = terrain, mesh.nodes, mesh.edges
        self._hubs = self._claim_hubs()
        self._classes = np.zeros(len(mesh.edges), int)  # 0 where there is no road
        starts, ends = self._nodes[self._edges.T]
        samples, size = starts[:, None] + _SHARES * (ends - starts)[:, None], lengths(ends - starts)
        self._middles = (starts + ends) / 2
        self._wet = (terrain.inland_at(samples) < 0.12).mean(axis=1) * size
        self._built = terrain.is_on(samples, *BUILT).mean(axis=1)
        self._crosses_wall = touching(segments(starts, ends), wall)
        going = 1 + 0.5 * terrain.random.roll(self._middles, "going")
        going += sum(extra * terrain.is_on(samples, look).mean(axis=1) for look, extra in _SLOWER.items())
        self._router = Router(mesh, size * going + 4 * self._wet + 7 * (self._wet > 0) + 6 * self._crosses_wall)

    def link_districts(self, progress: Progress) -> None:
        """Roads join every hub. Streets between hubs that are joined already make the loops."""
        groups, pairs = Groups(), self._neighbouring_hubs()
        for done, (start, end) in enumerate(pairs):
            progress(done / len(pairs))
            way = self._router.between(start, end)
            if groups.of(start) != groups.of(end):
                groups.join(start, end)
                self._pave(way, ROAD)
            elif self._wet[way].sum() < LONGEST_BRIDGE:
                self._pave(way, STREET)
        if self._hubs and not self._terrain.is_island:
            self._lead_out()
        self._straighten()

    def add_streets(self, obstacles: Shapes) -> None:
        starts, ends = self._nodes[self._edges.T]
        is_free = ~touching(segments(starts, ends), obstacles) & (self._wet == 0) & ~self._crosses_wall
        skip, width = self._terrain.random.rolls(self._middles, "streets", 2)
        wanted = np.flatnonzero(is_free & (self._built > 0.5) & (skip > 0.06) & (self._classes == 0))
        joined = {*self._hubs, *self._edges[self._classes > 0].ravel().tolist()}
        groups, parts = Groups(), dict[int, list[int]]()
        for first, second in self._edges[wanted].tolist():
            groups.join(first, second)
        for edge in wanted.tolist():
            parts.setdefault(groups.of(int(self._edges[edge, 0])), []).append(edge)
        tracks = Router(Mesh(self._nodes, self._edges), np.where(is_free, lengths(starts - ends), np.inf))
        for part in sorted(parts.values(), key=lambda part: joined.isdisjoint(self._edges[part].ravel().tolist())):
            nodes = self._edges[part].ravel().tolist()
            way = tracks.to_nearest(nodes[0], joined.__contains__, _LONGEST_TRACK) if joined.isdisjoint(nodes) else []
            if way or not joined.isdisjoint(nodes):
                self._classes[way + part] = LANE
                joined.update(self._edges[way + part].ravel().tolist())
        is_busy = self._terrain.raster.at(self._terrain.crowding, self._middles) > 0.75
        self._classes[(self._classes == LANE) & is_busy & (width < 0.5)] = STREET
        self._drop_dead_ends()

    def roads(self) -> Roads:
        """Where one road of a class runs on into another, they bend into each other."""
        edges, classes = self._edges[self._classes > 0], self._classes[self._classes > 0]
        ends = self._nodes[edges]
        chords = np.stack([ends[:, 1] - ends[:, 0], ends[:, 0] - ends[:, 1]], axis=1)
        top = np.zeros(len(self._nodes), int)
        np.maximum.at(top, edges, classes[:, None])
        is_top, leaving = top[edges] == classes[:, None], directions(chords)
        total = np.zeros_like(self._nodes)
        np.add.at(total, edges[is_top], leaving[is_top])
        runs_on = is_top & (np.bincount(edges[is_top], minlength=len(top))[edges] == 2) & (lengths(total[edges]) < 1.5)
        tangents = np.where(runs_on[..., None], directions(2 * leaving - total[edges]), leaving)
        handles = ends + tangents * lengths(chords)[..., None] / 3
        return Roads(np.stack([ends[:, 0], handles[:, 0], handles[:, 1], ends[:, 1]], axis=1), classes, self._terrain)

    def _nearest_nodes(self, points: Points) -> Indices:
        return np.asarray(shapely.STRtree(spots(self._nodes)).nearest(spots(points)))

    def _claim_hubs(self) -> list[int]:
        """A node moves to each built zone's hub. Where two want the same one, the larger zone has it."""
        terrain = self._terrain
        hubs = np.reshape([hub for zone, hub in terrain.hubs.items() if terrain.zone_looks[zone] in BUILT], (-1, 2))
        nodes, first = np.unique(self._nearest_nodes(hubs), return_index=True)
        self._nodes[nodes] = hubs[first]
        return [int(node) for node in nodes]

    def _neighbouring_hubs(self) -> list[tuple[int, int]]:
        """The pairs with no third hub in the circle between them, nearest first."""
        points = self._nodes[self._hubs]
        links = as_shapes(shapely.delaunay_triangles(shapely.MultiPoint(points), only_edges=True))
        if not len(links):
            return []
        ends, tree = shapely.get_coordinates(links).reshape(-1, 2, 2), shapely.STRtree(spots(points))
        middles, sizes = ends.mean(axis=1), shapely.length(links)
        is_clear = lengths(points[tree.nearest(spots(middles))] - middles) > sizes / 2 - 1e-6
        pairs = np.take(self._hubs, tree.nearest(spots(ends.reshape(-1, 2)))).reshape(-1, 2)
        return [(int(start), int(end)) for start, end in pairs[is_clear][np.argsort(sizes[is_clear], kind="stable")]]

    def _lead_out(self) -> None:
        frame, hubs = self._terrain.frame, self._nodes[self._hubs]
        turns = np.arange(_WAYS_OUT) + 0.7 * self._terrain.random.rolls(np.zeros((1, 2)), "ways out", _WAYS_OUT)[:, 0]
        bearings = heading(turns / _WAYS_OUT)
        exits = np.reshape(frame, (2, 2)).mean(axis=0) + (
            bearings / np.abs(bearings).max(axis=1, keepdims=True) * (frame.width / 2, frame.height / 2)
        )
        for node in self._nearest_nodes(exits).tolist():
            way = self._router.between(self._hubs[int(np.argmin(lengths(hubs - self._nodes[node])))], node)
            if self._terrain.inland_at(self._nodes[node]) > 0 and self._wet[way].sum() < LONGEST_BRIDGE:
                self._pave(way, ROAD)

    def _pave(self, way: list[int], road_class: int) -> None:
        self._classes[way] = np.maximum(self._classes[way], road_class)
        self._router.pave(way)

    def _straighten(self) -> None:
        """A way across the mesh zigzags, so its bends are drawn towards their neighbours."""
        edges = self._edges[self._classes > 0]
        is_bend = np.bincount(edges.ravel(), minlength=len(self._nodes)) == 2
        is_bend[self._hubs] = False
        for _ in range(2):
            around = np.zeros_like(self._nodes)
            np.add.at(around, edges, self._nodes[edges[:, ::-1]])
            wanted = self._nodes / 2 + around / 4
            before, after = self._terrain.inland_at(self._nodes), self._terrain.inland_at(wanted)
            moves = is_bend & ((after > 1.2) | (np.maximum(before, after) < -1))
            self._nodes[moves] = wanted[moves]

    def _drop_dead_ends(self) -> None:
        is_pointless = self._terrain.raster.at(self._terrain.crowding, self._nodes) < 0.55
        is_pointless |= ~self._terrain.is_on(self._nodes, *BUILT)
        is_pointless[self._hubs] = False
        while True:
            is_end = np.bincount(self._edges[self._classes > 0].ravel(), minlength=len(self._nodes)) == 1
            dead = np.isin(self._classes, (LANE, STREET)) & (is_end & is_pointless)[self._edges].any(axis=1)
            if not dead.any():
                return
            self._classes[dead] = 0

"""The commands for a map's battle maps. Each change is one undo step."""

from collections.abc import Callable

from app.zones.document.map_document import MapDocument
from engine.progress import Progress
from engine.zones.battle import saved
from engine.zones.battle.frame import BattleFrame
from engine.zones.battle.saved import BATTLE_MAP
from engine.zones.drawing.text import MARKER, PLACE, Subject
from engine.zones.grid.shape import Point
from engine.zones.town_model import Town
from engine.zones.zone_map import ZoneMap


class BattleCommands:
    """A battle map that is added is selected and previewed."""

    def __init__(self, document: MapDocument) -> None:
        self._document = document

    def add(self, frame: BattleFrame) -> None:
        self._add(lambda _: frame, reuses=False)

    def add_at(self, spot: Point) -> None:
        self._add(lambda town: _frame_at(town, spot))

    def add_for(self, item: Subject) -> None:
        """Around a building or a marker. If it has a battle map already, that one is shown."""
        kind, number = item
        if kind == PLACE:
            self._add(lambda town: _frame_for(town, number))
        elif kind == MARKER and (shown := self._document.result):
            self.add_at(shown.zone_map.writing.markers[number].spot)

    def place(self, index: int, frame: BattleFrame) -> None:
        self._document.apply("Changing the battle map", saved.change_battle_map, index, **vars(frame))

    def nudge(self, index: int, squares: Point) -> None:
        def move(old: ZoneMap) -> ZoneMap:
            frame = saved.shifted(saved.frame_of(old.writing.battle_maps[index]), squares)
            return saved.change_battle_map(old, index, corner=frame.corner)

        self._document.apply("Moving the battle map", move)

    def preview(self, index: int, *, is_print: bool = False) -> None:
        self._document.select_item((BATTLE_MAP, index))
        self._document.battle_map_asked.emit(index, is_print)

    def _add(self, find_frame: Callable[[Town], BattleFrame], *, reuses: bool = True) -> None:
        index = 0

        def add(old: ZoneMap, progress: Progress) -> ZoneMap:
            # These are slow to import, and Plots does without them.
            from engine.zones.battle.placing import check_has_houses
            from engine.zones.editing.town import town_of

            nonlocal index
            check_has_houses(town := town_of(old, progress))
            frame = find_frame(town)
            known = saved.index_of(old, frame) if reuses else None
            index = len(old.writing.battle_maps) if known is None else known
            return saved.add_battle_map(old, frame) if known is None else old

        self._document.edit(add, lambda *_: self.preview(index), "Making the battle map")


def _frame_for(town: Town, building_id: int) -> BattleFrame:
    from engine.zones.battle.placing import frame_for

    return frame_for(town, building_id)


def _frame_at(town: Town, spot: Point) -> BattleFrame:
    from engine.zones.battle.placing import frame_at

    return frame_at(town, spot)

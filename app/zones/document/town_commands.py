"""The edits that are drawn on a town by hand. Each is one undo step. Import it late: it needs shapely."""

from collections.abc import Callable, Sequence

from app.services.jobs import do_nothing
from app.zones.document.map_document import AfterEdit, Change, MapDocument
from engine.errors import GroundplanError
from engine.zones.drawing.text import PLACE
from engine.zones.editing import town
from engine.zones.grid.shape import Point
from engine.zones.zone_map import ZoneMap


class TownCommands:
    """These edits are often refused, so the reason goes to `on_refusal` and not into a dialog."""

    def __init__(self, document: MapDocument, on_refusal: Callable[[GroundplanError], object]) -> None:
        self._document, self._on_refusal = document, on_refusal

    def place_landmark(self, use: str, spot: Point, then: Callable[[], object]) -> None:
        """It is selected afterwards, ready to be named."""

        def select(_: ZoneMap, new: ZoneMap) -> None:
            if new.town:
                self._document.select_item((PLACE, new.town.buildings[-1].id))
            then()

        self._edit("Placing the landmark", lambda old, _: town.place_landmark(old, use, spot), select)

    def draw_street(self, spots: Sequence[Point]) -> None:
        self._edit("Laying the street", lambda old, _: town.draw_street(old, spots))

    def remove_street(self, street_id: int, spot: Point) -> None:
        self._edit("Removing the street", lambda old, _: town.remove_street(old, street_id, spot))

    def draw_river(self, spots: Sequence[Point], then: Callable[[], object]) -> None:
        self._edit("Moving the river", lambda old, progress: town.draw_river(old, spots, progress), lambda *_: then())

    def move_gate(self, gate_id: int, spot: Point) -> None:
        self._edit("Moving the gate", lambda old, _: town.move_gate(old, gate_id, spot))

    def _edit(self, title: str, change: Change, then: AfterEdit = do_nothing) -> None:
        self._document.edit(change, then, title, self._on_refusal)

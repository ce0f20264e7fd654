"""A deal at one undo step, with ticks for the pieces that the players have laid, and its form on disk."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from app.tokens.document.request import source_from_text, source_text
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.pieces import Tick
from app.tokens.pictures.places import BoardLayout
from engine.files.parcels import read_parcel, write_parcel
from engine.text.phrases import counted, listed
from engine.tokens.deal import Deal
from engine.tokens.formats.deal_record import RECORD_VERSION, deal_from_record, deal_record, record_picture
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.games.game import Game
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.shelf import GameSource, source_of

_REGION_BYTES = 300
_PICTURE = "picture"


@dataclass
class SaveState:
    """Where a deal is in the library. All the snapshots of one deal share it, so Undo does not take back a save."""

    setup_id: int | None = None
    revision: int = 0
    notes: str = ""
    # Only for a deal that was opened from a file. A saved one has its name in the library.
    name: str = ""
    # The checksums of the saved revisions that this deal comes from.
    lineage: Sequence[str] = ()


class DealSummary(NamedTuple):
    """What is shown around a deal, and takes too long on a large board to work out on the GUI thread."""

    dealt: Deal
    code: str
    totals: dict[str, list[int]]
    values: dict[str, int]
    empty: list[str]


@dataclass(frozen=True, eq=False)
class DealSnapshot:
    dealt: Deal
    layout: BoardLayout
    game_source: GameSource
    ticks: frozenset[Tick] = frozenset()
    save_state: SaveState = field(default_factory=SaveState)
    # Made with a deal's first snapshot, which a worker does, and handed on to those that differ in their ticks.
    summary: DealSummary = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        dealt = self.dealt
        if not self.summary or self.summary.dealt is not dealt:
            summary = DealSummary(dealt, setup_code(dealt), dealt.group_totals(), dealt.group_values(), dealt.empty)
            object.__setattr__(self, "summary", summary)

    @classmethod
    def from_record(
        cls, record: Mapping[str, Any], picture: bytes, save_state: SaveState, games_folder: Path
    ) -> "DealSnapshot":
        dealt = deal_from_record(record["deal"], picture or None)
        game, ticks = dealt.settings.game, frozenset((code, type_index) for code, type_index in record["ticks"])
        game_source = source_of(game, games_folder, source_from_text(record["board"]))
        return cls(dealt, board_layout(game), game_source, ticks, save_state)

    @classmethod
    def read(cls, path: Path, games_folder: Path) -> "DealSnapshot":
        record, (picture,) = read_parcel(path, RECORD_VERSION, _PICTURE)
        return cls.from_record(record, picture, SaveState(**record["filing"]), games_folder)

    def record(self) -> dict[str, Any]:
        """What `from_record` needs, besides the `picture`."""
        return {"deal": deal_record(self.dealt), "ticks": sorted(self.ticks), "board": source_text(self.game_source)}

    @property
    def picture(self) -> bytes:
        return record_picture(self.dealt) or b""

    def write(self, path: Path) -> None:
        record = self.record() | {"filing": asdict(self.save_state)}
        write_parcel(path, RECORD_VERSION, record, {_PICTURE: self.picture})

    @property
    def identity(self) -> Deal:
        return self.dealt

    @property
    def seed(self) -> str:
        return self.dealt.seed

    @property
    def size_in_bytes(self) -> int:
        return _REGION_BYTES * len(self.layout.places)

    def is_of_game(self, game: Game) -> bool:
        """Whether it was dealt on this game. Equality of games ignores their names, so those are compared too."""
        return self.dealt.settings.game == game and self.dealt.settings.game.name == game.name

    def ticks_that_hold(self, later: Deal) -> frozenset[Tick]:
        """The ticks that carry over to a later deal: those of pinned pieces."""
        settings, held = later.settings, set()
        if (settings.game, settings.types) != (self.dealt.settings.game, self.dealt.settings.types):
            return frozenset()
        for code, type_index in self.ticks:
            count = self.dealt.tokens[type_index][code]
            if TokenRange(code, count, count, settings.types[type_index].name) in settings.ranges:
                held.add((code, type_index))
        return frozenset(held)

    def describe(self, code: str) -> str:
        region = self.layout.game.by_code[code]
        groups = listed(region.groups) or f"no {self.layout.game.words.group.one}"
        return f"{region.name}: {tokens_in(self.dealt, code) or 'empty'}\n{counted(region.spaces, 'space')}, {groups}"


def tokens_in(dealt: Deal, code: str) -> str:
    """Such as "1 mansion and 2 mobile homes", or nothing."""
    pairs = zip(dealt.settings.types, dealt.tokens, strict=True)
    return listed(token.noun.counted(counts[code]) for token, counts in pairs if code in counts)

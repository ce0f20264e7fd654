"""A deal as it stands on the table: which of its pieces are laid. It is kept on disk whole."""

from dataclasses import dataclass
from pathlib import Path

from app.tokens.pictures.layout import BoardLayout, board_layout
from app.tokens.pictures.painter import Tick
from engine.files.parcels import read_parcel, write_parcel
from engine.text.phrases import counted, listed
from engine.tokens.deal import Deal
from engine.tokens.formats.deal_record import RECORD_VERSION, deal_from_record, deal_record

_REGION_BYTES = 300


@dataclass(frozen=True, eq=False)
class ShownDeal:
    dealt: Deal
    layout: BoardLayout
    board_path: Path | None
    ticks: frozenset[Tick] = frozenset()

    @classmethod
    def read(cls, path: Path) -> "ShownDeal":
        facts, _ = read_parcel(path, RECORD_VERSION)
        dealt = deal_from_record(facts["deal"])
        ticks = frozenset((code, kind) for code, kind in facts["ticks"])
        return cls(dealt, board_layout(dealt.settings.board), Path(facts["board"]) if facts["board"] else None, ticks)

    def write(self, path: Path) -> None:
        facts = {"deal": deal_record(self.dealt), "ticks": sorted(self.ticks), "board": str(self.board_path or "")}
        write_parcel(path, RECORD_VERSION, facts, {})

    @property
    def work(self) -> Deal:
        return self.dealt

    @property
    def seed(self) -> str:
        return self.dealt.seed

    @property
    def size_in_bytes(self) -> int:
        return _REGION_BYTES * len(self.layout.places)

    def describe(self, code: str) -> str:
        region = self.layout.board.by_code[code]
        held = zip(self.dealt.settings.types, self.dealt.tokens, strict=True)
        tokens = [token.noun.counted(counts[code]) for token, counts in held if code in counts]
        storms = listed(region.storms) or f"no {self.layout.board.words.group.one}"
        return f"{region.name}: {listed(tokens) or 'empty'}\n{counted(region.spaces, 'space')}, {storms}"

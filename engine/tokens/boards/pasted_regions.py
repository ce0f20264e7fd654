from engine.tokens.boards.columns import TABLE_COLUMNS
from engine.tokens.boards.region_table import RegionTable as Pasted
from engine.tokens.boards.region_table import read_pasted

__all__ = ["TABLE_COLUMNS", "Pasted", "read_pasted"]

"""The Tokens tab, as the window knows it."""

from typing import Any

from app.widgets.tab import Context, DocumentTab
from app.widgets.tab_kind import FileKind, TabKind
from engine.text.codes import TOKEN_CODE


def _build_tokens_tab(context: Context) -> DocumentTab[Any]:
    from app.tokens.tab import TokensTab

    return TokensTab(context)


TOKENS_TAB = TabKind(
    name="tokens",
    title="Tokens",
    tip="Deal tokens fairly across a game’s board",
    manual_page="tokens.md",
    code_kind=TOKEN_CODE,
    file_kinds=(
        # First, since a set-up holds the keys of a game and of a profile too.
        FileKind("set-up", (".groundplan-setup", ".json", ".txt"), "empty|mansion_chance"),
        FileKind("game", (".groundplan-game", ".json"), "regions"),
        FileKind("profile", (".md", ".json"), r"name|\w*weights"),
        FileKind("board", (".csv", ".tsv", ".xlsx", ".xls", ".ods")),
        FileKind("picture of a board", (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")),
    ),
    build=_build_tokens_tab,
)

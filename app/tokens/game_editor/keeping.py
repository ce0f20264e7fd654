"""An unsaved game, as it is kept between runs."""

from pathlib import Path
from typing import Any, NamedTuple

from app.tokens.editor_autosave import EditorKind
from app.tokens.game_editor.draft import DraftRow, DraftType, GameDraft, TypedNoun
from app.tokens.game_editor.reading import read_draft
from app.tokens.game_editor.saving import OwnFile
from engine.tokens.games.picture import read_picture


class UnsavedGame(NamedTuple):
    draft: GameDraft
    own: OwnFile | None
    # A group, and the new name that was being typed for it.
    renaming: tuple[str, str] | None

    def record(self) -> dict[str, object]:
        return {
            "file": [str(self.own.path), self.own.written] if self.own else None,
            "draft": vars(self.draft) | {"picture": self.draft.picture is not None},
            "renaming": self.renaming,
        }


def _read(record: dict[str, Any], picture: bytes) -> tuple[str, UnsavedGame]:
    fields = _with_tuples(record["draft"])
    fields |= {
        "rows": tuple(DraftRow(**row) for row in fields["rows"]),
        "types": tuple(DraftType(**each | {"name": TypedNoun(*each["name"])}) for each in fields["types"]),
        "region_word": TypedNoun(*fields["region_word"]),
        "group_word": TypedNoun(*fields["group_word"]),
        "picture": read_picture(picture) if fields["picture"] else None,
    }
    read_draft(draft := GameDraft(**fields))  # Damage must show here, and not in the editor.
    own = OwnFile(Path(record["file"][0]), record["file"][1]) if record["file"] else None
    return draft.name, UnsavedGame(draft, own, _with_tuples(record.get("renaming")))


def _with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_tuples(each) for key, each in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


UNSAVED_GAME = EditorKind("game", _read)

"""Writes to the session folder the deal on screen, and the form, seed and deal of each game that was played before."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from app.services.document import Step
from app.services.preferences import Preferences
from app.services.services import AUTOSAVE_QUEUE, Services
from app.tokens.document.request import Request
from app.tokens.document.snapshot import DealSnapshot, SaveState
from engine.errors import GroundplanError
from engine.files.writing import delete_file
from engine.progress import Progress
from engine.tokens.games.game import Game
from engine.tokens.games.shelf import GameSource

DealStep = Step[Request, DealSnapshot]


class DealAutosave:
    """The deal on screen."""

    def __init__(self, services: Services) -> None:
        self._services, self._file = services, services.session_folder.folder / "tokens.deal"
        # What the file holds, so that it is not written again unchanged.
        self._written: tuple[DealSnapshot, SaveState] | None = None

    def read_last_deal(self) -> DealSnapshot | None:
        """The deal that was on screen when the window closed. Runs on a worker."""
        return DealSnapshot.read(self._file, self._services.folders.games) if self._file.exists() else None

    def mark_written(self, shown: DealSnapshot) -> None:
        self._written = shown, replace(shown.save_state)

    def save(self, shown: DealSnapshot | None) -> None:
        def done(_: None) -> None:
            self._written = contents

        def fail(error: GroundplanError) -> None:
            self._services.say(f"This board will not come back after closing. {error}")

        contents = (shown, replace(shown.save_state)) if shown else None
        if contents != self._written:
            self._services.jobs.start("", lambda _: _write_deal(shown, self._file), done, fail, queue=AUTOSAVE_QUEUE)


class OtherGames:
    """The state that each game was left in, for when it is chosen again.

    A game source that is a `Game` is the copy inside a set-up. No menu offers it again, so it is not stored.
    """

    def __init__(self, services: Services) -> None:
        self._services, self._games_folder = services, services.folders.games
        # Read before the disk, where a write may still be under way. None for a game that was deleted.
        self._cache: dict[GameSource, DealStep | None] = {}
        # None for a game in which Keep was off.
        self.kept_seeds: dict[GameSource, str | None] = {}

    def store(self, step: DealStep, kept_seed: str | None) -> None:
        game_source = step.form.game_source
        self.kept_seeds[game_source] = kept_seed
        if isinstance(game_source, Game):
            return
        form_file, deal_file = self._files(game_source)

        def write(_: Progress) -> None:
            values = Preferences(form_file)
            values.update(step.form.session_values() | {"tokens.seed": kept_seed or ""})
            values.save()
            _write_deal(step.result, deal_file)

        def fail(error: GroundplanError) -> None:
            self._services.say(f"The last game’s board will not come back after closing. {error}")

        self._cache[game_source] = step
        self._services.jobs.start("", write, on_error=fail, queue=AUTOSAVE_QUEUE)

    def load(self, game_source: GameSource) -> DealStep | None:
        """None for a game that has not been played in this window. Runs on a worker."""
        if isinstance(game_source, Game) or game_source in self._cache:
            return self._cache.get(game_source)
        form_file, deal_file = self._files(game_source)
        if not (values := Preferences(form_file)).get("tokens.profile", ""):
            return None
        self.kept_seeds[game_source], shown = values.get("tokens.seed", "") or None, None
        with suppress(GroundplanError):  # The form comes back even if its deal is missing or damaged.
            shown = DealSnapshot.read(deal_file, self._games_folder)
        return Step(replace(Request.from_session(values), game_source=game_source), shown)

    def forget(self, game_source: Path) -> None:
        """Call it when a game is deleted, since a new game may get the same file name."""
        self._cache[game_source] = self.kept_seeds[game_source] = None
        files = self._files(game_source)
        self._services.jobs.start("", lambda _: list(map(delete_file, files)), queue=AUTOSAVE_QUEUE)

    def _files(self, game_source: str | Path) -> tuple[Path, Path]:
        # The user's own games go by their file's name alone, since the data folder may move.
        name = str(game_source)
        if isinstance(game_source, Path) and game_source.parent == self._games_folder:
            name = game_source.name
        stem = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
        folder = self._services.session_folder.folder / "other games"
        return folder / f"{stem}.json", folder / f"{stem}.deal"


def _write_deal(shown: DealSnapshot | None, path: Path) -> None:
    if shown:
        shown.write(path)
    else:
        delete_file(path)

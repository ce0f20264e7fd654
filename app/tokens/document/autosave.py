"""The form, kept seed and deal of each game that is not in play. They wait on the desk until it is chosen again."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from app.services.document import Step
from app.services.preferences import Preferences
from app.services.services import AUTOSAVE_QUEUE, Services
from app.tokens.document.request import Request
from app.tokens.document.shown_deal import ShownDeal
from engine.errors import GroundplanError
from engine.files.writing import delete_file
from engine.progress import Progress
from engine.tokens.games.game import Game
from engine.tokens.games.shelf import GameSource

GameState = Step[Request, ShownDeal]


class OtherGames:
    """A set-up's own copy of a game is in no menu, so nothing is kept for one."""

    def __init__(self, services: Services) -> None:
        self._services, self._games_folder = services, services.folders.games
        # Ahead of the disk, whose writes may be under way. None for a game that was deleted.
        self._recent: dict[GameSource, GameState | None] = {}
        # Of the games that were put away or fetched. None where Keep was off.
        self.kept_seeds: dict[GameSource, str | None] = {}

    def put_away(self, state: GameState) -> None:
        if isinstance(game_source := state.form.game_source, Game):
            return
        (form_file, deal_file), seed = self._files(game_source), self.kept_seeds.get(game_source)

        def write(_: Progress) -> None:
            values = Preferences(form_file)
            for key, value in state.form.session_values().items():
                values.set(f"tokens.{key}", value)
            values.set("tokens.seed", seed or "")
            values.save()
            if state.result:
                state.result.write(deal_file)
            else:
                delete_file(deal_file)

        def fail(error: GroundplanError) -> None:
            self._services.say(f"The last game’s board will not come back after closing. {error}")

        self._recent[game_source] = state
        self._services.jobs.start("", write, on_error=fail, queue=AUTOSAVE_QUEUE)

    def fetch(self, game_source: GameSource) -> GameState | None:
        """On a worker. None for a game that has not been played in this window."""
        if isinstance(game_source, Game) or game_source in self._recent:
            return self._recent.get(game_source)
        form_file, deal_file = self._files(game_source)
        if not (values := Preferences(form_file)).get("tokens.profile", ""):
            return None
        self.kept_seeds[game_source], shown = values.get("tokens.seed", "") or None, None
        with suppress(GroundplanError):  # A deal that is missing or damaged does not cost the form.
            shown = ShownDeal.read(deal_file, self._games_folder)
        return Step(replace(Request.from_session(values), game_source=game_source), shown)

    def forget(self, game_source: Path) -> None:
        """A later game may get the same file name."""
        self._recent[game_source] = self.kept_seeds[game_source] = None
        self._services.jobs.start("", lambda _: list(map(delete_file, self._files(game_source))), queue=AUTOSAVE_QUEUE)

    def _files(self, game_source: str | Path) -> tuple[Path, Path]:
        # The user's own games go by their file's name alone, since the data folder may move.
        name = (
            game_source.name
            if isinstance(game_source, Path) and game_source.parent == self._games_folder
            else str(game_source)
        )
        stem = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
        folder = self._services.session_folder.folder / "other games"
        return folder / f"{stem}.json", folder / f"{stem}.deal"

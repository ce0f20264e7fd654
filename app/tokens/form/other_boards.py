"""Says which profiles are not offered because they are for other boards."""

from functools import partial

from app.widgets.dialogs import tell
from app.widgets.fields import Banner
from engine.text.phrases import counted
from engine.tokens.games.game import Game
from engine.tokens.profiles.library import ProfileLibrary

_MOST_SHOWN = 8


class OtherGamesNote(Banner):
    def __init__(self) -> None:
        super().__init__("info", stacked=True)

    def follow(self, library: ProfileLibrary, game: Game) -> None:
        others = library.reasons_not_offered(game)
        reasons = "\n\n".join(others[:_MOST_SHOWN])
        summary = f"{counted(len(others), 'profile')} for another board {'are' if others[1:] else 'is'} not offered."
        self.say(summary if others else "", "Show why", partial(tell, self, "Profiles for other boards", reasons))

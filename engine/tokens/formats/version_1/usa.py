"""What a code means by board 0: the USA as it was in version 1, whatever the built-in board has become."""

from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, Region

_REGIONS = (
    ("AL", "Alabama", 2, ("Hurricane",)),
    ("AR", "Arkansas", 1, ("Tornado",)),
    ("AZ", "Arizona", 2, ("Fire",)),
    ("CA", "California", 10, ("Earthquake", "Fire")),
    ("CO", "Colorado", 2, ("Hail",)),
    ("CT", "Connecticut", 1, ("Snow",)),
    ("DC", "District of Columbia", 1, ("Flood",)),
    ("DE", "Delaware", 1, ("Flood",)),
    ("FL", "Florida", 5, ("Hurricane",)),
    ("GA", "Georgia", 3, ("Hurricane",)),
    ("IA", "Iowa", 1, ("Tornado",)),
    ("ID", "Idaho", 1, ("Fire",)),
    ("IL", "Illinois", 3, ("Tornado",)),
    ("IN", "Indiana", 2, ("Hail",)),
    ("KS", "Kansas", 1, ("Tornado",)),
    ("KY", "Kentucky", 1, ("Hail",)),
    ("LA", "Louisiana", 1, ("Hurricane",)),
    ("MA", "Massachusetts", 2, ("Snow",)),
    ("MD", "Maryland", 1, ("Flood",)),
    ("ME", "Maine", 1, ("Snow",)),
    ("MI", "Michigan", 3, ("Snow",)),
    ("MN", "Minnesota", 2, ("Snow",)),
    ("MO", "Missouri", 2, ("Tornado",)),
    ("MS", "Mississippi", 1, ("Hurricane",)),
    ("MT", "Montana", 1, ("Fire",)),
    ("NC", "North Carolina", 3, ("Hurricane",)),
    ("ND", "North Dakota", 1, ("Hail",)),
    ("NE", "Nebraska", 1, ("Tornado",)),
    ("NH", "New Hampshire", 1, ("Snow",)),
    ("NJ", "New Jersey", 1, ("Flood",)),
    ("NM", "New Mexico", 1, ("Hail",)),
    ("NV", "Nevada", 1, ("Fire",)),
    ("NY", "New York", 5, ("Flood",)),
    ("OH", "Ohio", 3, ("Hail",)),
    ("OK", "Oklahoma", 1, ("Tornado",)),
    ("OR", "Oregon", 1, ("Fire",)),
    ("PA", "Pennsylvania", 3, ("Flood",)),
    ("RI", "Rhode Island", 1, ("Snow",)),
    ("SC", "South Carolina", 2, ("Hurricane",)),
    ("SD", "South Dakota", 1, ("Hail",)),
    ("TN", "Tennessee", 2, ("Hail",)),
    ("TX", "Texas", 8, ("Hurricane", "Tornado")),
    ("UT", "Utah", 1, ("Hail",)),
    ("VA", "Virginia", 2, ("Hurricane",)),
    ("VT", "Vermont", 1, ("Snow",)),
    ("WA", "Washington", 2, ("Fire",)),
    ("WI", "Wisconsin", 2, ("Snow",)),
    ("WV", "West Virginia", 1, ("Hail",)),
    ("WY", "Wyoming", 1, ("Hail",)),
)


def is_board_0(game: Game) -> bool:
    return tuple((region.code, region.name, region.spaces, region.groups) for region in game.regions) == _REGIONS


def board_0() -> Game:
    """The built-in board itself for as long as it has these regions, so that it keeps whatever else it carries."""
    if is_board_0(usa_game()):
        return usa_game()
    regions = (Region(code=code, name=name, spaces=spaces, groups=groups) for code, name, spaces, groups in _REGIONS)
    return Game(regions=tuple(regions), name="USA", look=usa_game().look)

"""The commands. They import Qt only to draw a picture."""

COMMANDS = ("map", "tokens", "saved", "setups", "profiles", "games")
CHECK_FLAG = "--check-window"

"""The commands. They import Qt only to draw a picture."""

COMMANDS = ("map", "tokens", "saved", "profiles")
CHECK_FLAG = "--check-window"

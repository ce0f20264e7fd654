"""The commands. They import Qt only to draw a picture."""

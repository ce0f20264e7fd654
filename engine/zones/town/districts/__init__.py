"""One file for each look: how its blocks are laid out, built and drawn."""

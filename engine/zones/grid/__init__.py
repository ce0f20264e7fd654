"""The shapes of a grid, and questions about the zones on one."""

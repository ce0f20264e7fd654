"""Launch, the main window and its menus: the only part that knows the tabs."""

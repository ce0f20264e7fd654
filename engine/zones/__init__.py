"""Zone maps: settings, growth, editing and formats."""

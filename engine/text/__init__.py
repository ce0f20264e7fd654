"""What people type and read: names, numbers, phrases and codes."""

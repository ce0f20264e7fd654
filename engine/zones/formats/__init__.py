"""The zone map formats that need no painting, one module each."""

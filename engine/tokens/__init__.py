"""Games and their profiles, a deal by the count or the shuffle, and its odds."""

"""Games and their profiles, the exact draw of a deal, and its odds."""

"""Token boards: boards, profiles, the exact draw and its odds."""

"""The Zone map tab."""

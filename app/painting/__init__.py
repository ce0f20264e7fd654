"""Painting that both tabs share: text, legends, pages and PNG files."""

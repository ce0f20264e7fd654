"""Map settings as JSON on their own, as the window remembers its form. They have the shape of a map file's."""

from engine.zones.formats.version_2.settings import settings_from_json, settings_to_json

__all__ = ["settings_from_json", "settings_to_json"]

"""Where a user's own things are kept."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Folders:
    data: Path
    config: Path
    logs: Path

    @property
    def profiles(self) -> Path:
        return self.data / "profiles"

    @property
    def presets(self) -> Path:
        return self.data / "presets"

    @property
    def drafts(self) -> Path:
        return self.data / "drafts"

    @property
    def windows(self) -> Path:
        return self.data / "windows"


def user_folders() -> Folders:
    if home := os.environ.get("GROUNDPLAN_HOME"):
        root = Path(home).expanduser().absolute()
        return Folders(root, root, root / "logs")
    places = platformdirs.PlatformDirs("Groundplan", appauthor=False)
    return Folders(places.user_data_path, places.user_config_path, places.user_log_path)

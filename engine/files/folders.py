"""Where a user's own things are kept."""

import os
from pathlib import Path

import platformdirs

from engine.errors import GroundplanError


class FolderError(GroundplanError):
    def __init__(self, folder: Path, cause: str) -> None:
        super().__init__(f"The folder {folder} cannot be read. {cause}")


class Folders:
    def __init__(self, data: Path, config: Path, logs: Path) -> None:
        self.data, self.config, self.logs = data, config, logs
        self.profiles = data / "profiles"
        self.games = data / "games"
        self.presets = data / "presets"
        self.names = data / "names"
        self.backups = data / "backups"
        self.drafts = data / "drafts"
        self.windows = data / "windows"

    def check(self) -> None:
        """Refuses with each cause once, since one that bars a folder bars those in it too."""
        causes = []
        inner = (self.backups, self.drafts, self.windows, self.presets, self.profiles, self.games, self.names)
        for folder in (self.data, self.config, *inner):
            try:
                check_folder(folder)
            except FolderError as error:
                causes.append(str(error))
        if causes:
            raise GroundplanError("\n".join(dict.fromkeys(causes)))


def user_folders() -> Folders:
    if home := os.environ.get("GROUNDPLAN_HOME"):
        root = Path(home).expanduser().absolute()
        return Folders(root, root, root / "logs")
    places = platformdirs.PlatformDirs("Groundplan", appauthor=False)
    return Folders(places.user_data_path, places.user_config_path, places.user_log_path)


def check_folder(folder: Path) -> None:
    """Refuses a folder that cannot be read, naming the one at fault. One that does not exist yet is fine."""
    # These tests never raise, unlike those of pathlib. What lies in a barred folder seems not to exist.
    nearest = next((place for place in (folder, *folder.parents) if os.path.lexists(place)), folder)
    if not os.path.exists(nearest):  # noqa: PTH110
        raise FolderError(nearest, "It is on a disk, or a link to a place, that is out of reach. Reconnect or mend it.")
    if not os.path.isdir(nearest):  # noqa: PTH112
        raise FolderError(nearest, "A file has its name. Move that file away.")
    try:
        os.stat(f"{nearest}{os.sep}.")  # noqa: PTH116 - pathlib would drop the dot, which needs the right to search
        if nearest == folder:
            os.scandir(folder).close()
    except OSError as error:
        raise FolderError(nearest, f"{error.strerror}. Check that you may open it.") from None


def files_in(folder: Path, ending: str = "") -> list[Path]:
    """In the order of their names. A folder that cannot be read is refused, and not taken for an empty one."""
    check_folder(folder)
    try:
        return sorted(path for path in folder.iterdir() if path.name.lower().endswith(ending))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise FolderError(folder, f"{error.strerror}. Check its disk.") from None


def is_wanted_file(name: str, endings: tuple[str, ...]) -> bool:
    """Editors and macOS leave hidden companions beside a file."""
    return name.lower().endswith(endings) and not name.startswith((".", "~$"))

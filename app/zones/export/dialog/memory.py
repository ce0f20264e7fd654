"""What the export dialog remembers: the last purpose, and for each the options that the user changed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from app.exporting import PAPERS
from app.painting.pages import usual_paper
from app.services.preferences import Preferences
from app.zones.export import request
from app.zones.export.dialog.purposes import Purpose, offered_purposes
from app.zones.export.request import MapExport, MapOptions


def _whole(lowest: int, highest: int) -> Callable[[object], bool]:
    return lambda value: type(value) is int and lowest <= value <= highest


# The options that are kept, and what each may be. Patterns follow the window, and the paper is shared by both tabs.
# Secrets are never kept: a file that players have seen cannot be taken back.
_KEPT: dict[str, Callable[[object], bool]] = {
    **dict.fromkeys(("ids", "grid_lines", "legend", "markers", "background"), lambda value: isinstance(value, bool)),
    "crop": lambda value: value in (request.LAND, request.WHOLE),
    "plot_mm": lambda value: isinstance(value, int | float) and request.MIN_PLOT_MM <= value <= request.MAX_PLOT_MM,
    "pixels": _whole(request.MIN_PNG_SIDE, request.MAX_PNG_SIDE),
    "plot_pixels": _whole(1, request.MAX_PNG_SIDE),
    "squares": _whole(1, request.MAX_SQUARES),
    "square_pixels": _whole(1, request.MAX_PNG_SIDE),
    "tile_pixels": _whole(request.MIN_TILE_PIXELS, request.MAX_TILE_PIXELS),
}


class Memory:
    def __init__(self, preferences: Preferences, export: MapExport) -> None:
        self._preferences, self._export = preferences, export

    def purpose(self, *, is_print: bool) -> Purpose:
        offered = offered_purposes(is_print=is_print)
        usual = "record" if is_print and self._export.is_plots else ""
        name = self._preferences.get("print purpose" if is_print else "export purpose", usual)
        return next((each for each in offered if each.name == name), offered[0])

    def keep_purpose(self, purpose: Purpose, *, is_print: bool) -> None:
        if not is_print:
            self._preferences.set("export purpose", purpose.name)
        if purpose.format.has_pages:
            self._preferences.set("print purpose", purpose.name)

    def options(self, purpose: Purpose) -> MapOptions:
        stored: dict[str, Any] = self._preferences.get(self._key(purpose), {})
        names = purpose.format.options
        kept = {name: stored[name] for name in names if name in _KEPT and _KEPT[name](stored.get(name))}
        paper, images = self._preferences.get("paper", ""), self._tile_images()
        types = self._export.zone_map.types_by_name() if "tile_images" in purpose.format.options else {}
        return replace(
            self._export.options,
            edition=purpose.edition,
            tabletop=purpose.tabletop,
            paper=paper if paper in PAPERS else usual_paper(),
            tile_images=tuple((name, Path(images[name])) for name in types if isinstance(images.get(name), str)),
            **kept,
        )

    def keep_options(self, purpose: Purpose, options: MapOptions) -> None:
        usual = self._export.options
        changed = {name: value for name in _KEPT if (value := getattr(options, name)) != getattr(usual, name)}
        self._preferences.set(self._key(purpose), changed)
        if purpose.format.has_pages:
            self._preferences.set("paper", options.paper)
        if "tile_images" in purpose.format.options:
            types = self._export.zone_map.types_by_name()
            others = {name: path for name, path in self._tile_images().items() if name not in types}
            self._preferences.set("tile images", others | {name: str(path) for name, path in options.tile_images})

    def _tile_images(self) -> dict[str, Any]:
        return self._preferences.get("tile images", {})

    def _key(self, purpose: Purpose) -> str:
        """What suits numbered squares seldom suits a drawn map."""
        return f"export {purpose.name}, {self._export.zone_map.drawing.style}"

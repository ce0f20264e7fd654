import shutil
import subprocess
from configparser import ConfigParser
from xml.etree import ElementTree

import pytest

from engine.tokens.formats.deal_file import SETUP_SUFFIX
from engine.tokens.games.game_file import GAME_SUFFIX
from engine.zones.formats.map_json import MAP_SUFFIX
from resources.installers.linux import make_deb
from tests.support import ROOT

RECIPES = ROOT / "resources" / "installers"


def test_the_desktop_entry_opens_maps_games_and_set_ups():
    entry = ConfigParser(interpolation=None)
    entry.read(RECIPES / "groundplan.desktop", encoding="utf-8")
    kinds = ElementTree.parse(RECIPES / "groundplan-mime.xml").getroot()
    patterns = {kind.get("type"): kind.find("{*}glob").get("pattern") for kind in kinds}
    opened = entry["Desktop Entry"]["MimeType"].rstrip(";").split(";")
    assert [patterns[kind] for kind in opened] == [f"*{MAP_SUFFIX}", f"*{GAME_SUFFIX}", f"*{SETUP_SUFFIX}"]


@pytest.mark.skipif(not (shutil.which("dpkg-deb") and shutil.which("objdump")), reason="needs Debian's tools")
def test_only_the_program_in_the_deb_is_executable(tmp_path):
    bundle = tmp_path / "bundle"
    bundle.mkdir()
    for name in ("groundplan", "libQt6Gui.so.6"):
        (bundle / name).touch(0o755)
    deb = make_deb(bundle, tmp_path, tmp_path)
    listing = subprocess.run(["dpkg-deb", "--contents", deb], capture_output=True, text=True, check=True).stdout
    executable = [line.split()[-1] for line in listing.splitlines() if line.startswith("-rwx")]
    assert executable == ["./opt/groundplan/groundplan"]

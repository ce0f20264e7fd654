"""Runs a built program from another folder with a throw-away data folder, and compares it with the source."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from app.qt_libraries import has_display
from app.tokens.export.formats import DEAL_FORMATS
from app.zones.export.formats import MAP_FORMATS
from engine import TokenSettings, __version__, deal_tokens, generate_map, load_board, load_profile
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.library import EXAMPLE
from engine.tokens.profiles.library import load_library

_OPENINGS = {".png": b"\x89PNG", ".pdf": b"%PDF", ".svg": b"<?xml", ".tmx": b"<?xml", ".json": b"{"}


def _expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise SystemExit(f"The smoke test failed at {what}: {found!r:.300} is not {wanted!r:.300}")


def smoke_test(program: Path, loop: str = "compiled") -> None:
    with TemporaryDirectory(prefix="prueba ñ ") as scratch:
        folder = Path(scratch)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        environment["GROUNDPLAN_HOME"] = str(folder / "home")
        if not has_display():
            environment["QT_QPA_PLATFORM"] = "offscreen"

        def run(*arguments: str, status: int = 0) -> str:
            done = subprocess.run([program, *arguments], cwd=folder, env=environment, capture_output=True, timeout=180)
            _expect(f"{' '.join(arguments)} ({done.stdout!r} {done.stderr!r})", done.returncode, status)
            return (done.stderr if status else done.stdout).decode(errors="replace")

        _expect("the version", run("--version").strip(), f"groundplan {__version__} ({loop} growth loop)")
        starters = load_library(folder / "none", usa_game())
        _expect("the files in profiles/", starters.problems, ())
        names = [json.loads(line)["name"] for line in run("profiles", "--json").splitlines()]
        _expect("the starters", names, [profile.name for profile in starters.profiles])
        dealt = json.loads(run("tokens", "--seed", "smoke", "--json"))
        _expect("the board", dealt["mansions"], deal_tokens(TokenSettings(load_profile()), "smoke").mansions)
        refusal = run("tokens", "--profile", "Balanced Random", "--limit", "CA", "--mansions", "13", status=2)
        _expect("the solver's fix", "Deal 12 mansions" in refusal, True)
        example = TokenSettings(load_profile(), board=load_board(EXAMPLE))
        flags = ("--board", EXAMPLE, "--seed", "smoke", "--json", "-o", "example.png")
        _expect("the example game", json.loads(run("tokens", *flags))["tokens"], deal_tokens(example, "smoke").by_type)
        run("map", "--seed", "smoke", "--save")
        _expect(
            "the map", json.loads(run("saved", "show", "1", "--json"))["grid"], generate_map(seed="smoke").grid.tolist()
        )
        for command, suffixes in (
            ("map", [each.suffix for each in MAP_FORMATS]),
            ("tokens", [each.suffix for each in DEAL_FORMATS]),
        ):
            for suffix in suffixes:
                run(command, "-o", command + suffix)
                data = (folder / (command + suffix)).read_bytes()
                _expect(command + suffix, len(data) > 100 and data.startswith(_OPENINGS.get(suffix, b"")), True)
        run("map", "--seed", "smoke", "--style", "town", "-o", "town.svg")
        _expect("the town's title", generate_map(seed="smoke").title in (folder / "town.svg").read_text("utf-8"), True)
        run("--check-window")
        _expect("the log", [path.read_text(encoding="utf-8") for path in folder.glob("home/logs/*")], [])
    print(f"The smoke test of {program.name} passed.")


if __name__ == "__main__":
    smoke_test(Path(sys.argv[1]).absolute(), *sys.argv[2:])

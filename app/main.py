"""The `groundplan` program: the window, or one of the commands."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from app.cli.parser import CHECK_FLAG, COMMANDS, build_parser
from app.window.launch import open_window
from engine.errors import GroundplanError

REFUSED = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if words == [CHECK_FLAG]:
            return open_window([], is_check=True)
        if not words or _names_a_file(words[0]):
            return open_window([Path(word) for word in words])
        options = build_parser().parse_args(words)
        options.run(options)
        sys.stdout.flush()
    except GroundplanError as error:
        print(error, file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"The command could not finish: {error}", file=sys.stderr)
        return REFUSED
    return 0


def _names_a_file(word: str) -> bool:
    return word not in COMMANDS and not word.startswith("-") and ("." in word or os.path.isfile(word))  # noqa: PTH113

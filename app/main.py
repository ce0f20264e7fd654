"""The `groundplan` program: the window, or one of the commands.

Loading takes most of a short command's time. So all imports wait until `main` is there to catch a Ctrl-C.
"""

import os
import sys

REFUSED = 2
INTERRUPTED = 130


def main(arguments: list[str] | tuple[str, ...] | None = None) -> int:
    try:
        return _exit_status(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        return INTERRUPTED


def _exit_status(words: list[str]) -> int:
    from app.cli.interrupts import ending_at_once_on_ctrl_c

    with ending_at_once_on_ctrl_c():
        from pathlib import Path

        from app.cli.streams import NoReaderError, prepare_streams, print_notes, write_result

        prepare_streams()  # before any other file can take the number of a closed stream
        from app.cli import CHECK_FLAG, COMMANDS
        from app.window.launch import open_window
        from engine.errors import GroundplanError

    try:
        is_check = words == [CHECK_FLAG]
        if is_check or not words or (words[0] not in COMMANDS and _names_a_file(words[0])):
            with ending_at_once_on_ctrl_c():  # until the window is up, and sets a handler of its own
                return open_window([] if is_check else [Path(word) for word in words], is_check=is_check)
        with ending_at_once_on_ctrl_c():  # The window needs none of the commands.
            from app.cli.idle_flags import note_idle
            from app.cli.parser import build_parser
        try:
            options = build_parser().parse_args(words)
            if options.check_window:
                note_idle(CHECK_FLAG, "with a command")
            options.run(options)
        finally:
            write_result([], must_go_on=True)  # flushes what --help and --version printed
    except GroundplanError as error:
        print_notes([str(error)])
        return REFUSED
    except (NoReaderError, BrokenPipeError):
        pass
    except OSError as error:
        print_notes([f"The command could not finish: {error}"])
        return REFUSED
    return 0


def _names_a_file(word: str) -> bool:
    return not word.startswith("-") and ("." in word or os.path.isfile(word))  # noqa: PTH113

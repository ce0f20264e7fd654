"""Standard output and standard error, either of which may be closed or lose its reader."""

import errno
import io
import os
import sys
from collections.abc import Iterable
from typing import TextIO

# Windows reports a pipe with no reader as EINVAL.
_NO_READER = (errno.EPIPE, errno.EINVAL, errno.EBADF)


class NoReaderError(Exception):
    """The reader of standard output, such as `head`, has all that it wanted."""


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115 - open until exit
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            # Windows would write a file or a pipe in its old code page.
            is_redirected = sys.platform == "win32" and not stream.isatty() and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_redirected else None, errors="backslashreplace")


def print_result(text: str, *, must_go_on: bool = False) -> None:
    write_result([text, "\n"], must_go_on=must_go_on)


def write_result(parts: Iterable[str], *, must_go_on: bool = False) -> None:
    """With no reader the command ends, unless it `must_go_on` to save maps or write files."""
    try:
        sys.stdout.writelines(parts)
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if error.errno not in _NO_READER:
            raise
        if not must_go_on:
            raise NoReaderError from None


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        try:
            print(note, file=sys.stderr, flush=True)
        except OSError:
            _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Otherwise every later write fails too, and so does Python's own flush at exit."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, stream.fileno())
    os.close(nowhere)

"""Writing files so that a failure leaves the old one whole: write aside, then swap."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from engine.errors import FileError
from engine.files.folders import check_folder

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_RETRIES = 10
_RETRY_SECONDS = 0.1

_CAUSES = {
    **dict.fromkeys(NO_ROOM, "The disk is full. Free some space, or choose another disk."),
    errno.EROFS: "The folder is read-only. Choose another folder.",
    errno.EACCES: "The file or its folder is read-only, or another program has it open. Close it, or choose another.",
    errno.EPERM: "The file or its folder is read-only. Choose another.",
    errno.ENOENT: "The folder does not exist. Create it, or choose another.",
    errno.ENAMETOOLONG: "The name is too long. Shorten it.",
}


class WriteError(FileError):
    def __init__(self, path: Path, error: OSError) -> None:
        self.errno = error.errno
        cause = _CAUSES.get(error.errno or 0, f"{error.strerror or error}. Choose another place.")
        super().__init__(path, f"The file cannot be written. {cause}")


def move_file(source: Path, target: Path) -> None:
    """Replaces any `target`. Windows refuses while another program, such as a virus scanner, has either one open."""
    for _ in range(_RETRIES):
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(_RETRY_SECONDS)
    source.replace(target)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file, which takes the place of `path` only if the block succeeds."""
    with ExitStack() as cleanup:
        try:
            target = Path(os.path.realpath(path))
            if target.exists() and not target.is_file():
                raise FileError(path, "A folder or a device has this name. Choose another name.")
            if target.exists() and not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "Permission denied")
            scratch = target.with_name(f".groundplan-{secrets.token_hex(6)}.part")
            scratch.touch(exist_ok=False)
            cleanup.callback(scratch.unlink, missing_ok=True)
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, scratch)
            move_file(scratch, target)
        except OSError as error:
            raise WriteError(path, error) from None


@contextmanager
def replacing_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        yield file


def write_text(path: Path, text: str) -> None:
    with replacing_text(path) as file:
        file.write(text)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    path, number = folder / f"{stem}{suffix}", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path


def make_folder(folder: Path) -> Path:
    check_folder(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(folder, error) from None
    return folder


def delete_file(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(path, f"The file cannot be deleted ({error.strerror}). Check its folder’s rights.") from None

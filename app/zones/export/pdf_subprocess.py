"""Paints a PDF in another process, so that the window stays alive."""

import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection

from app.painting.headless import start_painting
from engine.errors import GroundplanError
from engine.progress import Progress

_POLL_SECONDS = 0.05


def paint_in_subprocess(paint: Callable[[Progress], bytes], progress: Progress) -> bytes:
    """Qt holds Python's lock while it compresses a page, which stops the window for seconds whichever thread does it.

    `paint` must be something that can be pickled. A cancel ends the process at once.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    try:
        ours.send(paint)
        fraction = 0.0
        while True:
            progress(fraction)
            match ours.recv() if ours.poll(_POLL_SECONDS) else fraction:
                case bytes(data):
                    return data
                case str(refusal):
                    raise GroundplanError(refusal)
                case done:
                    fraction = done
    except (EOFError, ConnectionError):
        raise GroundplanError("The drawing stopped unexpectedly. Close other programs, and try again.") from None
    finally:
        process.kill()
        process.join()
        process.close()
        ours.close()


def _serve(connection: Connection) -> None:
    """Runs in the subprocess. It sends back fractions of progress, and then the bytes or a refusal's text."""
    try:
        start_painting()
        connection.send(connection.recv()(connection.send))
    except GroundplanError as error:
        connection.send(str(error))

import multiprocessing
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from pypdf import PdfReader

from app.services.jobs import CancelledError
from app.zones.export.pdf import write_map_pdf
from app.zones.export.request import GAME_MASTER, MapExport, MapOptions
from engine import GroundplanError, MapSettings, generate_map
from engine.progress import no_progress
from engine.zones.appearance import Drawing
from engine.zones.settings import scaled_to

TOWN = replace(generate_map(scaled_to(MapSettings(), 12), "apart"), drawing=Drawing("town"))


def on_a_worker(export, path, progress=no_progress):
    with ThreadPoolExecutor(1) as worker:
        worker.submit(write_map_pdf, export, path, progress).result()


def words_by_page(path):
    """The other process may have another font, with other spaces, or with no bold, so that numbers are drawn twice."""
    return [" ".join(re.findall(r"[A-Za-z][^\s\d]*", page.extract_text())) for page in PdfReader(path).pages]


@pytest.mark.slow
def test_the_window_gets_the_same_pages_as_a_command(qapp, tmp_path):
    export, fractions = MapExport(TOWN, options=MapOptions(edition=GAME_MASTER)), []
    write_map_pdf(export, tmp_path / "direct.pdf", no_progress)
    on_a_worker(export, tmp_path / "apart.pdf", fractions.append)
    direct, apart = words_by_page(tmp_path / "direct.pdf"), words_by_page(tmp_path / "apart.pdf")
    assert apart == direct
    assert TOWN.title in apart[0]
    assert fractions[-1] == 1


def test_a_refusal_comes_back_with_its_words(qapp, tmp_path):
    with pytest.raises(GroundplanError, match="The plot size is 1 mm"):
        on_a_worker(MapExport(TOWN, options=MapOptions(plot_mm=1)), tmp_path / "town.pdf")


def test_a_cancel_leaves_no_process_and_no_file(qapp, tmp_path):
    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        on_a_worker(MapExport(TOWN), tmp_path / "town.pdf", cancel)
    assert (multiprocessing.active_children(), list(tmp_path.glob("*.pdf*"))) == ([], [])

import threading

import pytest

from app.services.jobs import Jobs
from engine import GroundplanError


@pytest.fixture
def jobs(qapp):
    made = Jobs()
    yield made
    made.close()


def endless(progress):
    while True:
        progress(0.5)


def test_work_runs_on_a_worker_and_reports_on_the_gui_thread(jobs, qtbot):
    seen = []
    jobs.start(
        "", lambda _: threading.current_thread(), lambda worker: seen.extend([worker, threading.current_thread()])
    )
    qtbot.waitUntil(lambda: not jobs.running)
    assert seen[0] is not seen[1] is threading.main_thread()


def test_a_late_result_never_replaces_a_newer_one(jobs, qtbot):
    results, started, go_on = [], threading.Event(), threading.Event()
    jobs.start("", lambda _: (started.set(), go_on.wait()), results.append, lane="a")
    started.wait()
    jobs.start("", lambda _: "new", results.append, lane="a")
    qtbot.waitUntil(lambda: bool(results))
    go_on.set()
    qtbot.waitUntil(lambda: not jobs.running)
    assert results == ["new"]


def test_a_refusal_is_handed_over_and_a_bug_is_raised(jobs, qtbot):
    def refuse(_):
        raise GroundplanError("no")

    with qtbot.waitSignal(jobs.failed) as failure:
        jobs.start("Saving", refuse)
    with qtbot.captureExceptions() as bugs:
        jobs.start("", lambda _: 1 / 0)
        qtbot.waitUntil(lambda: not jobs.running)
    assert (failure.args[0], bugs[0][0]) == ("Saving", ZeroDivisionError)


def test_closing_cancels_long_work_but_finishes_saves(jobs):
    saved = []
    jobs.start("", endless)
    for number in range(3):
        jobs.start("", lambda _, number=number: saved.append(number), queue="files")
    jobs.close()
    assert saved == [0, 1, 2]


def test_each_job_ends_in_exactly_one_of_a_result_an_error_or_a_cancel(jobs, qtbot):
    endings = []

    def refuse(_):
        raise GroundplanError("no")

    def start(name, work, **options):
        jobs.start(
            name,
            work,
            lambda _: endings.append((name, "result")),
            lambda _: endings.append((name, "error")),
            on_cancel=lambda: endings.append((name, "cancel")),
            **options,
        )

    with qtbot.captureExceptions():
        start("stopped", endless)
        jobs.cancel(jobs.running[0])
        start("replaced", endless, lane="a")
        start("done", lambda _: None, lane="a")
        start("refused", refuse)
        start("bug", lambda _: 1 / 0)
        qtbot.waitUntil(lambda: not jobs.running)
    assert sorted(endings) == [
        ("bug", "cancel"),
        ("done", "result"),
        ("refused", "error"),
        ("replaced", "cancel"),
        ("stopped", "cancel"),
    ]


def test_finishing_delivers_queued_jobs_and_those_that_they_start(jobs):
    results = []
    jobs.start("", lambda _: 1, lambda one: jobs.start("", lambda _: one + 1, results.append, queue="b"), queue="a")
    jobs.finish()
    assert results == [2]

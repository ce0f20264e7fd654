"""A document is the state of a tab, without its widgets. Here are the parts that every document has."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from app.services.history import History
from app.services.jobs import Jobs, OnError, OnResult, Task, do_nothing
from app.services.services import AUTOSAVE_QUEUE, Services
from engine.errors import Problem

SAME_SEED_MESSAGE = "The same seed gives the same result. Untick Keep for a new one."
# Long enough for a new result to be painted first, and short enough that a crash loses little.
_AUTOSAVE_MS = 100


class AnySnapshot(Protocol):
    """A map or a deal at one undo step. It is immutable: an edit makes a new snapshot."""

    @property
    def identity(self) -> object:
        """The object that the snapshots of one map or deal share, through all its edits."""

    @property
    def size_in_bytes(self) -> int: ...


T = TypeVar("T")
Form = TypeVar("Form")
Result = TypeVar("Result", bound=AnySnapshot)


@dataclass(frozen=True)
class Step(Generic[Form, Result]):
    """One entry of the undo history."""

    form: Form
    result: Result | None
    # The field that was typed in. More typing in the same field is merged into this step.
    field: Hashable = None

    @property
    def identity(self) -> object:
        return self.result and self.result.identity


def _size_of(steps: Sequence[Step[Any, Any]]) -> int:
    return sum({id(step.result): step.result.size_in_bytes for step in steps if step.result}.values())


class Seed(QObject):
    """The seed box and its Keep checkbox. The signals are for changes by the user."""

    edited = Signal()
    typed = Signal()

    def __init__(self, kept_text: str, parent: QObject) -> None:
        super().__init__(parent)
        self.text = kept_text or None
        self.is_kept = bool(kept_text)

    @property
    def for_next_result(self) -> str | None:
        """None asks for a new random seed."""
        return self.text if self.is_kept else None

    def type_in(self, text: str) -> None:
        self.text, self.is_kept = text or None, bool(text)
        self.edited.emit()
        self.typed.emit()

    def set_kept(self, is_kept: bool) -> None:
        self.is_kept = is_kept
        self.edited.emit()

    def show(self, text: str, *, replaces_kept: bool) -> None:
        """Show the seed of a result that has just come on screen."""
        if replaces_kept or self.for_next_result is None:
            self.text = text


class AutosaveTimer(QObject):
    """Emits `due` shortly after a change, once the previous autosave has been written."""

    due = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MS)
        self._timer.timeout.connect(self._time_out)

    def schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def fire(self) -> None:
        self._timer.stop()
        self.due.emit()

    def _time_out(self) -> None:
        if self._jobs.is_busy(AUTOSAVE_QUEUE):
            self._timer.start()
        else:
            self.fire()


class EditQueue(QObject):
    """Runs a document's commands in order, so that Generate, Save and Undo see an edit made just before them."""

    emptied = Signal()

    def __init__(self, jobs: Jobs, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._lane, self._queue = jobs, name, f"{name} edits"
        self._waiting: deque[Callable[[], object]] = deque()
        self._is_running = False
        self._latest_load: object = None

    def then(self, action: Callable[[], object]) -> None:
        """Call `action` now, or after the commands that are already waiting or running."""
        self._waiting.append(action)
        self._run_waiting()

    def run(self, title: str, work: Task[T], on_result: OnResult[T], on_error: OnError | None = None) -> None:
        """Start a job that later commands wait for. Call it from an action that was given to `then`."""

        def ending(callback: Callable[..., object]) -> Callable[..., None]:
            def end(*outcome: object) -> None:
                try:
                    callback(*outcome)
                finally:
                    self._is_running = False
                    self._run_waiting()

            return end

        self._is_running = True
        fail = on_error or (lambda error: self._jobs.failed.emit(title, error))
        self._jobs.start(title, work, ending(on_result), ending(fail), on_cancel=ending(do_nothing), queue=self._queue)

    def load(self, title: str, work: Task[T], on_result: OnResult[T], on_error: OnError | None = None) -> None:
        """Start a job that generates or opens a new result. Nothing waits for it, and it cancels an earlier load."""

        def done(result: T) -> None:
            self.then(lambda: on_result(result) if self._latest_load is work else None)

        self._latest_load = work
        self._jobs.start(title, work, done, on_error, lane=self._lane)

    def cancel_load(self) -> None:
        self._latest_load = None
        self._jobs.cancel_lane(self._lane)

    def _run_waiting(self) -> None:
        while self._waiting and not self._is_running:
            self._waiting.popleft()()
        if not self._is_running:
            self.emptied.emit()


class Document(QObject, Generic[Form, Result]):
    """Holds the common parts, and never calls a subclass. Widgets watch `changed`, and call the commands."""

    changed = Signal()
    refused = Signal(object)  # the error that says why the form gives no result

    def __init__(self, services: Services, name: str, form: Form) -> None:
        super().__init__(services)
        self.services, self.name = services, name
        self.history = History(Step[Form, Result](form, None), lambda step: step.identity, _size_of)
        self.edits = EditQueue(services.jobs, name, self)
        self.seed = Seed(services.session_folder.values.get(f"{name}.seed", ""), self)
        self.autosave_timer = AutosaveTimer(services.jobs, self)
        self.selection: frozenset[Any] = frozenset()
        # Text in the form that is not a valid value. Nothing is generated while there is any.
        self.typos: list[Problem] = []

    @property
    def form(self) -> Form:
        return self.history.current.form

    @property
    def result(self) -> Result | None:
        return self.history.current.result

    def set_typos(self, typos: list[Problem]) -> None:
        if typos != self.typos:
            self.typos = typos
            self.changed.emit()

    def autosave_and_wait(self) -> None:
        """Finish the edits and saves under way, and return once everything is on disk."""
        self.services.jobs.finish()
        self.autosave_timer.fire()
        self.services.jobs.finish()

    # What the window and its menus ask of every document.

    @property
    def autosave_problem(self) -> str:
        """Why closing now would lose the user's edits, if it would."""
        return ""

    def generate(self) -> None:
        raise NotImplementedError

    def open_code(self, code: str) -> None:
        raise NotImplementedError

    def restore_defaults(self) -> None:
        raise NotImplementedError

    def can_step(self, by: int) -> bool:
        raise NotImplementedError

    def step(self, by: int) -> None:
        """-1 is Undo, and 1 is Redo."""
        raise NotImplementedError

"""What a tab's work is, apart from how it looks. Widgets watch `changed`, and call its commands."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from app.services.edit_queue import EditQueue
from app.services.history import History
from app.services.services import AUTOSAVE_QUEUE, Services
from engine.errors import GroundplanError, Problem
from engine.progress import Progress

# Long enough to stay out of the way of painting a new result, and too short for a kill to cost much.
_KEEP_MS = 100


class Shown(Protocol):
    """One state of a result. It never changes: an edit makes another, of the same work."""

    @property
    def work(self) -> object: ...
    @property
    def seed(self) -> str: ...
    @property
    def size_in_bytes(self) -> int: ...


Form = TypeVar("Form")
Result = TypeVar("Result", bound=Shown)


@dataclass(frozen=True)
class Step(Generic[Form, Result]):
    form: Form
    result: Result | None
    # What was typed in. Typing on in the same field adds no step.
    field: Hashable = None


def _size_of(steps: Sequence[Step[Any, Any]]) -> int:
    return sum({id(step.result): step.result.size_in_bytes for step in steps if step.result}.values())


class Document(QObject, Generic[Form, Result]):
    changed = Signal()
    refused = Signal(object)  # why the form gives no result

    def __init__(self, services: Services, name: str, form: Form) -> None:
        super().__init__(services)
        self.services, self.name = services, name
        first = Step[Form, Result](form, None)
        self.history = History(first, lambda step: step.result and step.result.work, _size_of)
        self.edits = EditQueue(services.jobs, f"{name} edits", self)
        self.selection: frozenset[Any] = frozenset()
        # What is typed in the form but cannot be read. Nothing is generated while there is any.
        self.typos: list[Problem] = []
        self.seed: str | None = self._recall("seed", "") or None
        self.keeps_seed = bool(self.seed)
        self._rolling: object = None
        self._keep_timer = QTimer(self, singleShot=True, interval=_KEEP_MS)
        self._keep_timer.timeout.connect(self._keep_unless_busy)

    @property
    def form(self) -> Form:
        return self.history.current.form

    @property
    def result(self) -> Result | None:
        return self.history.current.result

    @property
    def wanted_seed(self) -> str | None:
        return self.seed if self.keeps_seed else None

    @property
    def undo_text(self) -> str:
        """Only where Undo does something out of the ordinary."""
        return ""

    @property
    def unkept_work(self) -> str:
        """Why closing now would lose hand-made work, if it would."""
        return ""

    def generate(self) -> None:
        raise NotImplementedError

    def open_code(self, code: str) -> None:
        raise NotImplementedError

    def restore_defaults(self) -> None:
        raise NotImplementedError

    def edit_form(self, form: Form, field: Hashable = None) -> None:
        step = self.history.current
        if form != step.form:
            self._record(Step(form, step.result, field), replaces_last=field is not None and field == step.field)

    def set_typos(self, typos: list[Problem]) -> None:
        if typos != self.typos:
            self.typos = typos
            self._announce()

    def type_seed(self, seed: str) -> None:
        self.seed, self.keeps_seed = seed or None, bool(seed)
        self._announce()

    def keep_seed(self, keeps: bool) -> None:
        self.keeps_seed = keeps
        self._announce()

    def select(self, keys: Iterable[Hashable]) -> None:
        if (selection := self._selectable(frozenset(keys))) != self.selection:
            self.selection = selection
            self.changed.emit()

    def can_step(self, by: int) -> bool:
        return self.history.can_move(by)

    def step(self, by: int) -> None:
        """-1 is Undo, and 1 is Redo."""

        def move() -> None:
            if self.history.can_move(by):
                self._stop_rolling()
                earlier = self.result
                self.history.move(by)
                self.typos = []
                self.services.say("")
                self._arrive(earlier, shows_seed=True)

        self.edits.then(move)

    def flush(self) -> None:
        """Finish the edits and saves under way, and put everything on disk before returning."""
        self.services.jobs.finish()
        self._keep()
        self.services.jobs.finish()

    def _selectable(self, keys: frozenset[Any]) -> frozenset[Any]:
        return keys

    def _left(self, earlier: Result) -> None:
        """Another piece of work has taken this one's place on screen."""

    def _recall(self, key: str, default: Any) -> Any:
        return self.services.session_folder.values.get(f"{self.name}.{key}", default)

    def _values_to_keep(self) -> dict[str, object]:
        return {"seed": self.wanted_seed or ""}

    def _keep_result(self) -> None:
        """Start a job in the KEEPING queue that puts the result on disk."""

    def _roll(
        self,
        title: str,
        work: Callable[[Progress], Result],
        show: Callable[[Result], object],
        on_error: Callable[[GroundplanError], object] | None = None,
    ) -> None:
        """Make or load a new result. It cancels any earlier one that is still on its way."""

        def show_if_still_wanted(result: Result) -> None:
            if self._rolling is work:
                show(result)

        def done(result: Result) -> None:
            self.edits.then(partial(show_if_still_wanted, result))

        self._rolling = work
        self.services.jobs.start(title, work, done, on_error, lane=self.name)

    def _stop_rolling(self) -> None:
        self._rolling = None
        self.services.jobs.cancel_lane(self.name)

    def _record(self, step: Step[Form, Result], *, replaces_last: bool = False, shows_seed: bool = False) -> None:
        earlier = self.result
        if replaces_last and self.history.can_move(-1) and not self.history.can_move(1):
            self.history.drop_last()
        self.history.add(step)
        self._arrive(earlier, shows_seed=shows_seed)

    def _arrive(self, earlier: Result | None, *, shows_seed: bool = False) -> None:
        """`shows_seed` is for a result that the user asked for by name, whose seed replaces even a kept one."""
        result = self.result
        if (result and result.work) is (earlier and earlier.work):
            self.selection = self._selectable(self.selection)
        else:
            self.selection = frozenset()
            if result and (shows_seed or self.wanted_seed is None):
                self.seed = result.seed
            if earlier:
                self._left(earlier)
        self._announce()

    def _say_repeated(self) -> None:
        self.services.say("The same seed gives the same result. Untick Keep for a new one.")

    def _announce(self) -> None:
        if not self._keep_timer.isActive():
            self._keep_timer.start()
        self.changed.emit()

    def _keep_unless_busy(self) -> None:
        if self.services.jobs.is_busy(AUTOSAVE_QUEUE):
            self._keep_timer.start()
        else:
            self._keep()

    def _keep(self) -> None:
        self._keep_timer.stop()
        self._keep_result()
        for key, value in self._values_to_keep().items():
            self.services.session_folder.values.set(f"{self.name}.{key}", value)
        self.services.autosave_now()

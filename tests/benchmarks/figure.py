import math
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter


def milliseconds(work, *arguments):
    start = perf_counter()
    work(*arguments)
    return (perf_counter() - start) * 1000


def memory_of(process, measure):
    """In MB, from Linux. Elsewhere it is not measured."""
    status = Path(f"/proc/{process}/status")
    return int(re.search(rf"{measure}:\s+(\d+)", status.read_text())[1]) * 1024 / 1e6 if status.exists() else math.nan


def square(size):
    return f"{size} × {size}"


def amount(value, unit):
    return f"{value:,.0f} {unit}" if value >= 10 else f"{value:.2g} {unit}"


def fixed_loop():
    """The milliseconds of some plain Python that never changes. It takes about 100 on a quiet 2 GHz core."""
    return median(milliseconds(lambda: sum(number * number for number in range(1_500_000))) for _ in range(3))


@dataclass
class Loops:
    """A time target that no baseline can give, as a multiple of the fixed loop."""

    count: float


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    # In the unit, or else Loops. A time's target is shown as a multiple of its baseline.
    most: float | Loops | None
    baseline: float
    baseline_name: str

    def __str__(self):
        baseline = f"{amount(self.baseline, self.unit)}, {self.baseline_name}"
        return f"| {self.name} | {amount(self.value, self.unit)} | {baseline} | {self._target()} |"

    def _target(self):
        if self.most is None:
            return "none"
        if isinstance(self.most, Loops):
            value, most, unit = self.value / fixed_loop(), self.most.count, "loops"
        elif self.unit == "ms":
            value, most, unit = self.value / self.baseline, self.most / self.baseline, "× the baseline"
        else:
            return amount(self.most, self.unit) + " **missed**" * (self.value > self.most)
        return f"{most:.3g} {unit}: {value:.3g}" + " **missed**" * (value > most)

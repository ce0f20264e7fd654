import math
import re
from dataclasses import dataclass
from pathlib import Path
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


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    most: float | None
    baseline: float
    baseline_name: str

    def __str__(self):
        target = (
            "none" if self.most is None else amount(self.most, self.unit) + " **missed**" * (self.value > self.most)
        )
        baseline = f"{amount(self.baseline, self.unit)}, {self.baseline_name}"
        return f"| {self.name} | {amount(self.value, self.unit)} | {target} | {baseline} |"

"""One measurement, its target, and its place in the manual."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from .timing import Bench, Timer, medians

# A busy host can slow every run for some seconds, so short rows get more pairs.
LEAST_SECONDS = 10

# The unit of targets that must hold on any machine. The manual gives only the time.
CRATE_PUZZLES = "crate puzzles"


@dataclass
class Reading:
    value: float
    ours: str
    other: str = ""


# From a scale and a number of runs.
Measure = Callable[[int, int], Reading]
Pair = Callable[[int], tuple[Timer, Timer]]
TimerOn = Callable[[Bench, int], Timer]


@dataclass
class Case:
    name: str
    unit: str
    target: float | None
    measure: Measure
    higher_is_better: bool = False
    group: str | None = None
    threads: str = "1"

    def published(self, group: str, threads: str = "1") -> "Case":
        return replace(self, group=group, threads=threads)

    def show(self, value: float) -> str:
        return f"{rounded(value)} {self.unit}"

    def verdict(self, value: float) -> str:
        if self.target is None:
            return "no target"
        is_met = value >= self.target if self.higher_is_better else value <= self.target
        bound = "least" if self.higher_is_better else "most"
        return f"target at {bound} {self.target:g}{'' if is_met else ', MISSED'}"


def rounded(value: float) -> str:
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


def duration(seconds: float) -> str:
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(1000 * seconds)} ms"


def compared(pair: Pair, combine: Callable[[float, float], float]) -> Measure:
    def measure(scale: int, runs: int) -> Reading:
        ours, other = medians(pair(scale), runs, at_least=LEAST_SECONDS)
        return Reading(combine(ours, other), duration(ours), duration(other))

    return measure


def cost(name: str, unit: str, target: float | None, pair: Pair) -> Case:
    return Case(name, unit, target, compared(pair, lambda ours, other: ours / other))


def speed(name: str, unit: str, target: float | None, pair: Pair) -> Case:
    return Case(name, unit, target, compared(pair, lambda ours, other: other / ours), True)


def against_release(bench: Bench, name: str, target: float | None, timer: TimerOn) -> Case:
    def pair(scale: int) -> tuple[Timer, Timer]:
        return timer(bench, scale), timer(bench.with_release(), scale)

    return speed(name, "x release", target, pair)


def each_of(
    bench: Bench,
    name: str,
    target: float | None,
    line: Callable[[int], str],
    count: int,
    is_long: bool = False,
) -> Case:
    """The time for each of `count` puzzles, against one that the crate makes meanwhile."""
    made = 3_000
    peer = partial(bench.seconds, [bench.peers / "peer", "puzzles", str(made)], pin=True)

    def measure(scale: int, runs: int) -> Reading:
        timers: list[Timer] = [peer, bench.ours(line(scale * count), pin=True), peer]
        before, ours, after = medians(timers, max(1 if is_long else 3, runs // 5))
        each, unit = ours / (scale * count), (before + after) / (2 * made)
        return Reading(each / unit, duration(each), duration(unit))

    return Case(f"{name} (mean of {count:,})", CRATE_PUZZLES, target, measure)

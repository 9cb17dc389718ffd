"""What is measured, the target of each, and which rows the manual shows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .timing import Bench, Command, Timer, medians

MILLION = 1_000_000

# A busy host can slow every run for some seconds, so short rows get more pairs.
LEAST_SECONDS = 10

# Each set's target against the crate, and how many puzzles make the usual size.
PUZZLE_SETS = {"seventeen": (1.1, 100_000), "top1465": (1.3, 29_300), "hardest1106": (1.5, 3_750)}

# The flags of a search, how many puzzles are timed, and the target for each in crate puzzles.
SEARCHES = [
    ("--se 9.0..", 40, 1_000),
    ("--se 9.3..", 12, 25_000),
    ("--search --clues 20", 500, 60),
    ("--search --clues 19", 100, 1_500),
    ("--clues 18", 20, 6_500),
]

# From a scale and a number of runs to a value and the times behind it.
Measure = Callable[[int, int], tuple[float, str]]
Pair = Callable[[int], tuple[Timer, Timer]]
TimerOn = Callable[[Bench, int], Timer]


@dataclass
class Case:
    name: str
    unit: str
    target: float | None
    measure: Measure
    higher_is_better: bool = False
    is_published: bool = False

    def published(self) -> "Case":
        return replace(self, is_published=True)

    def show(self, value: float) -> str:
        return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f} {self.unit}"

    def target_text(self) -> str:
        if self.target is None:
            return "none"
        return f"at {'least' if self.higher_is_better else 'most'} {self.target:g}"

    def is_met(self, value: float) -> bool:
        if self.target is None:
            return True
        return value >= self.target if self.higher_is_better else value <= self.target


def compared(pair: Pair, combine: Callable[[float, float], float]) -> Measure:
    def measure(scale: int, runs: int) -> tuple[float, str]:
        ours, other = medians(pair(scale), runs, at_least=LEAST_SECONDS)
        return combine(ours, other), f"{1000 * ours:,.1f} / {1000 * other:,.1f} ms"

    return measure


def cost(name: str, unit: str, target: float | None, pair: Pair) -> Case:
    return Case(name, unit, target, compared(pair, lambda ours, other: ours / other))


def speed(name: str, unit: str, target: float | None, pair: Pair) -> Case:
    return Case(name, unit, target, compared(pair, lambda ours, other: other / ours), True)


def against_release(bench: Bench, name: str, target: float, timer: TimerOn) -> Case:
    def pair(scale: int) -> tuple[Timer, Timer]:
        return timer(bench, scale), timer(bench.with_release(), scale)

    return speed(name, "x release", target, pair)


def grid_cases(bench: Bench) -> Iterator[Case]:
    def to_file(line: str, over_old: bool, scale: int) -> tuple[Timer, Timer]:
        grids = scale * MILLION
        return bench.to_file(line, grids, over_old), bench.floor(grids, over_old)

    def to_null(line: str, bench: Bench, scale: int) -> Timer:
        return bench.ours(f"{line} -qt1 -o /dev/null -c {scale}M")

    def start_up(line: str) -> Measure:
        pair = bench.ours(line), bench.ours("--version")
        return compared(lambda _: pair, lambda ours, other: 1000 * (ours - other))

    def against_text(name: str, scale: int) -> tuple[Timer, Timer]:
        ours, text = (bench.to_file(f"-t1 --format {it}", scale * MILLION) for it in (name, "text"))
        return ours, text

    def parts(scale: int) -> tuple[Timer, Timer]:
        grids = scale * 10 * MILLION
        return bench.to_file("--parts 8", grids), bench.to_file("--sync", grids)

    for where, over_old in (("to a new file", False), ("over an old file", True)):
        usual, eight = (partial(to_file, line, over_old) for line in ("", "-t8"))
        yield cost(f"1M grids {where}", "x floor", 1.15, usual).published()
        yield cost(f"1M grids {where}, 8 threads", "x floor", 1.15, eight)
    uniform = partial(to_file, "--uniform", False)
    yield cost("1M uniform grids to a new file", "x floor", 3.5, uniform).published()
    yield cost("10M grids in 8 parts", "x `--sync`", 1.1, parts).published()
    yield against_release(bench, "1M grids, one worker, null device", 1.25, partial(to_null, ""))
    yield against_release(
        bench, "1M uniform grids, one worker, null device", 1.6, partial(to_null, "--uniform")
    )
    yield against_release(bench, "1M grids through a pipe", 1.2, lambda it, n: it.piped(f"-c {n}M"))
    yield Case("`-c 1` beyond `--version`", "ms", 3, start_up("-qc1"))
    yield Case("`--uniform -c 1` beyond `--version`", "ms", 3, start_up("--uniform -qc1"))
    for name in ("line", "csv", "npy"):
        yield cost(f"1M grids as `{name}`, one worker", "x text", 1, partial(against_text, name))


def checking_cases(bench: Bench) -> Iterator[Case]:
    def lines(count: int) -> str:
        return bench.made(f"lines-{count}.txt", f"-c {count} --uniform --format line")

    def rank(scale: int) -> tuple[Timer, Timer]:
        grids = lines(scale * MILLION)
        ranks = bench.folder / bench.made(f"ranks-{scale}.txt", f"rank {grids}")
        return bench.ours(f"rank {grids} -t1", pin=True), bench.ours(
            "unrank - -t1", ranks, pin=True
        )

    def verify(scale: int) -> Timer:
        return bench.ours(f"verify {bench.made(f'grids-{scale}.txt', f'-c {scale}M')}")

    yield cost("`rank` of 1M grids, one core", "x unrank", 3, rank)
    yield cost(
        "`verify` of 1M grids",
        "x floor",
        5,
        lambda scale: (verify(scale), bench.floor(scale * MILLION)),
    ).published()
    yield cost("`verify` of 10M grids", "x 1M", 12, lambda _: (verify(10), verify(1)))


def converting_cases(bench: Bench) -> Iterator[Case]:
    def boards(kind: str, count: int) -> str:
        line = "puzzles" if kind == "puzzles" else "--uniform"
        return bench.made(f"{kind}-{count}.txt", f"{line} -c {count} --seed 1 --format line")

    def on_one_core(line: str) -> Timer:
        return bench.ours(f"{line} -qt1", pin=True)

    def minlex(kind: str, scale: int) -> Timer:
        return on_one_core(f"convert --canonical {boards(kind, scale * 20_000)}")

    def against_crate(kind: str, scale: int) -> tuple[Timer, Timer]:
        command: Command = [bench.peers / "peer", "canonical", boards(kind, scale * 20_000)]
        return minlex(kind, scale), partial(bench.seconds, command, pin=True)

    def to_array(line: str, scale: int) -> Timer:
        command: Command = [bench.sudoku, *f"{line} -qt1 --format npy -o out".split()]
        return partial(bench.warm_write, command, scale * MILLION, over_old=False, pin=True)

    def augment(copies: int, scale: int) -> Timer:
        grids = boards("grids", scale * MILLION // copies)
        return to_array(f"convert {grids} --augment {copies} --seed 1", scale)

    def against_uniform(copies: int, scale: int) -> tuple[Timer, Timer]:
        return augment(copies, scale), to_array(f"--uniform -c {scale}M", scale)

    def dedupe(scale: int) -> Timer:
        grids = boards("grids", scale * MILLION // 2)
        return on_one_core(f"convert {grids} {grids} --dedupe exact --memory 64M")

    def tenfold(name: str, timer: Callable[[int], Timer]) -> Case:
        return cost(f"{name}, ten times as many", "x as long", 12, lambda _: (timer(10), timer(1)))

    for kind, name in (("grids", "grids"), ("puzzles", "minimal puzzles")):
        title = f"minlex of 20,000 {name}"
        yield speed(title, "x crate", 5, partial(against_crate, kind)).published()
        yield tenfold(title, partial(minlex, kind))
    title = "1M grids by `--augment 1000`"
    yield cost(title, "x `--uniform`", 3, partial(against_uniform, 1_000)).published()
    yield cost("1M grids by `--augment 1`", "x `--uniform`", 3, partial(against_uniform, 1))
    yield tenfold(title, partial(augment, 1_000))
    yield tenfold("`--dedupe exact` of 1M grids", dedupe)


def repeated(bench: Bench, source: Path, count: int) -> Path:
    puzzles = [it for it in source.read_text().splitlines() if len(it) == 81 and it[0] != "#"]
    path = bench.folder / f"{source.stem}-{count}.txt"
    path.write_text("".join(puzzles[at % len(puzzles)] + "\n" for at in range(count)))
    return path


def solving_cases(bench: Bench, sets: dict[str, Path]) -> Iterator[Case]:
    def solve(name: str, bench: Bench, scale: int) -> Timer:
        path = repeated(bench, sets[name], scale * PUZZLE_SETS[name][1])
        return bench.ours(f"solve -t1 {path.name}", pin=True)

    def against_crate(name: str, scale: int) -> tuple[Timer, Timer]:
        path = repeated(bench, sets[name], scale * PUZZLE_SETS[name][1])
        peer = partial(bench.seconds, [bench.peers / "peer", "solve", path], pin=True)
        return solve(name, bench, scale), peer

    def against_qqwing(scale: int) -> tuple[Timer, Timer]:
        path = repeated(bench, sets["seventeen"], scale * 1_000)
        peer = partial(bench.seconds, ["qqwing", "--solve", "--count-solutions"], path, pin=True)
        return bench.ours(f"solve -t1 {path.name}", pin=True), peer

    for name in sets:
        target, count = PUZZLE_SETS[name]
        title = f"solve {count:,} of {'17-clue' if name == 'seventeen' else name}"
        yield speed(title, "x crate", target, partial(against_crate, name)).published()
        yield against_release(bench, title, 1.3, partial(solve, name))
    if "seventeen" in sets:
        yield speed("solve 1,000 of 17-clue", "x qqwing", None, against_qqwing).published()


def puzzle_cases(bench: Bench) -> Iterator[Case]:
    def puzzles(count: int, line: str, pin: bool = False, bench: Bench = bench) -> Timer:
        return bench.ours(f"puzzles --seed 1 -qo- -c {count} {line}", pin=pin)

    def against_crate(line: str, scale: int) -> tuple[Timer, Timer]:
        count = scale * 5_000
        peer = partial(bench.seconds, [bench.peers / "peer", "puzzles", str(count)], pin=True)
        return puzzles(count, f"-t1 {line}", pin=True), peer

    def against_qqwing(scale: int) -> tuple[Timer, Timer]:
        command = ["qqwing", "--generate", str(scale * 200), "--csv", "--solution", "--stats"]
        return puzzles(scale * 200, "-t1", pin=True), partial(bench.seconds, command, pin=True)

    def two_threads(count: int, line: str, scale: int) -> tuple[Timer, Timer]:
        return puzzles(scale * count, f"-t2 {line}"), puzzles(scale * count, f"-t1 {line}")

    minimal = partial(against_crate, "--columns puzzle,solution")
    yield speed("5,000 minimal puzzles", "x crate", 3, minimal).published()
    yield speed("5,000 graded puzzles", "x crate", 2, partial(against_crate, "")).published()
    yield against_release(
        bench, "5,000 graded puzzles", 1.5, lambda it, n: puzzles(n * 5_000, "-t1", True, it)
    )
    yield speed("200 graded puzzles", "x qqwing", None, against_qqwing).published()
    both_cores = partial(two_threads, 20_000, "")
    yield speed("20,000 puzzles, two threads", "x one", 1.8, both_cores).published()
    yield speed(
        "200 expert puzzles, two threads",
        "x one",
        1.8,
        partial(two_threads, 200, "--difficulty expert"),
    )


def in_crate_puzzles(bench: Bench, line: Callable[[int], str], count: int) -> Measure:
    """The time for each of `count` puzzles, in minimal puzzles that the crate makes meanwhile."""
    made = 3_000
    peer = partial(bench.seconds, [bench.peers / "peer", "puzzles", str(made)], pin=True)

    def measure(scale: int, runs: int) -> tuple[float, str]:
        timers: list[Timer] = [bench.ours(line(scale * count), pin=True), peer]
        ours, other = medians(timers, max(3, runs // 5))
        each, unit = 1000 * ours / (scale * count), 1000 * other / made
        return each / unit, f"{each:,.2f} / {unit:.2f} ms"

    return measure


def rating_cases(bench: Bench, sets: dict[str, Path]) -> Iterator[Case]:
    def minimal(count: int) -> str:
        name = bench.made(f"minimal-{count}.csv", f"puzzles --seed 1 -c {count}")
        return f"grade -t1 --columns se {name}"

    def hardest(count: int) -> str:
        return f"grade -t1 --columns se {repeated(bench, sets['hardest1106'], count).name}"

    measure = in_crate_puzzles(bench, minimal, 5_000)
    yield Case("SE of a minimal puzzle", "crate puzzles", 4, measure).published()
    if "hardest1106" in sets:
        measure = in_crate_puzzles(bench, hardest, 25)
        yield Case("SE of one of hardest1106", "crate puzzles", None, measure).published()


def search_cases(bench: Bench) -> Iterator[Case]:
    def line(flags: str, count: int) -> str:
        return f"puzzles --seed 1 -t1 -qo- -c {count} {flags}"

    for flags, count, target in SEARCHES:
        measure = in_crate_puzzles(bench, partial(line, flags), count)
        yield Case(f"a puzzle with `{flags}`", "crate puzzles", target, measure).published()


def memory_cases(bench: Bench) -> Iterator[Case]:
    def peak(line: str, millions: int, delay: float, scale: int, _: int) -> tuple[float, str]:
        peaks = [bench.peak_mib(f"-qt8 -c {scale * millions}M {line}", delay) for _ in range(3)]
        return max(peaks), "most of 3"

    yield Case("peak memory, 1M grids, slow reader", "MiB", 32, partial(peak, "-o-", 1, 1))
    many = partial(peak, "-o /dev/null", 100, 0)
    yield Case("peak memory, 100M grids", "MiB", 32, many).published()
    yield Case(
        "peak memory, 1M uniform grids, slow reader",
        "MiB",
        48,
        partial(peak, "--uniform -o-", 1, 1),
    )


def cases(bench: Bench, sets: dict[str, Path]) -> Iterator[Case]:
    yield from grid_cases(bench)
    yield from memory_cases(bench)
    yield from checking_cases(bench)
    yield from converting_cases(bench)
    yield from solving_cases(bench, sets)
    yield from puzzle_cases(bench)
    yield from rating_cases(bench, sets)
    yield from search_cases(bench)

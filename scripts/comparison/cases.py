"""What is measured, the target of each, and which rows the manual shows."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from .case import Case, Reading, against_release, compared, cost, duration, each_of, rounded, speed
from .timing import Bench, Command, Timer, clean_build

MILLION = 1_000_000

# The groups of the manual, in its order.
GROUPS = GRIDS, PUZZLES, FILTERS, ANSWERS, FILES, SIZES, VARIANTS, PYTHON, BUILDING = (
    "Grids",
    "Puzzles",
    "One puzzle with a filter",
    "Solving and rating",
    "Checking and converting",
    "Other sizes",
    "Variants",
    "Python",
    "Building",
)

# Each set's target against the crate, and how many puzzles make the usual size.
PUZZLE_SETS = {"seventeen": (1.1, 100_000), "top1465": (1.3, 29_300), "hardest1106": (1.5, 3_750)}

# The flags of a filter, how many puzzles are timed, and the target for each in crate puzzles.
SEARCHES = [
    ("--balance", 5_000, None),
    ("--technique x-wing", 200, None),
    ("--technique swordfish", 40, None),
    ("--technique jellyfish", 6, None),
    ("--clues 20", 500, 60),
    ("--clues 19", 100, 1_500),
    ("--clues 18", 20, 6_500),
    ("--se 7.0..8.0", 1_000, None),
    ("--se 8.5..", 60, None),
    ("--se 9.0..", 40, 1_000),
    ("--se 9.3.. --search", 12, 25_000),
    ("--se 9.5.. --search", 5, None),
]

# The same for searches whose times vary so much that one long run says more than three short ones.
LONG_SEARCHES = [
    ("--hardest", 100, 2_500),
    ("--hardest --family 100", 300, None),
    ("--hardest --se 10.5..", 20, 40_000),
    ("--hardest --se 10.5.. --family 100", 400, 2_000),
    ("--hardest --se 11.0..", 6, 250_000),
]


def grid_cases(bench: Bench) -> Iterator[Case]:
    def to_file(line: str, over_old: bool, scale: int) -> tuple[Timer, Timer]:
        grids = scale * MILLION
        return bench.to_file(line, grids, over_old), bench.floor(grids, over_old)

    def to_null(line: str, bench: Bench, scale: int) -> Timer:
        return bench.ours(f"{line} -qt1 -o /dev/null -c {scale}M")

    def start_up(line: str) -> Case:
        pair = bench.to_new_file(line), partial(bench.seconds, [bench.peers / "nothing"])
        beyond = compared(lambda _: pair, lambda ours, other: 1000 * (ours - other))
        return Case(f"`{line}` to a new file", "ms more than an empty program", 1, beyond)

    def packed(line: str, bench: Bench, scale: int) -> Timer:
        return to_null(f"{line} --compression zstd", bench, scale)

    def against_text(name: str, scale: int) -> tuple[Timer, Timer]:
        ours, text = (bench.to_file(f"-t1 --format {it}", scale * MILLION) for it in (name, "text"))
        return ours, text

    def parts(scale: int) -> tuple[Timer, Timer]:
        grids = scale * 10 * MILLION
        return bench.to_file("--parts 8", grids), bench.to_file("--sync", grids)

    for where, line, over_old, target, threads in (
        ("to a new file", "", False, 1.08, "all"),
        ("to a new file, `--threads 8`", "-t8", False, 1.08, "8"),
        ("over an old file", "", True, 1.15, "all"),
        ("to a new file, `--uniform`", "--uniform", False, 3.5, "all"),
    ):
        case = cost(f"1M grids {where}", "x floor", target, partial(to_file, line, over_old))
        yield case.published(GRIDS, threads)
    yield start_up("-c 1").published(GRIDS)
    yield start_up("--uniform -c 1")
    yield cost("10M grids in 8 parts", "x `--sync`", 1.1, parts)
    yield against_release(bench, "1M grids, null device", None, partial(to_null, ""))
    yield against_release(
        bench, "1M grids through a pipe", None, lambda it, n: it.piped(f"-c {n}M")
    )
    title = "1M grids as `line` with zstd"
    yield against_release(bench, title, None, partial(packed, "--format line")).published(GRIDS)
    yield against_release(
        bench, "1M grids as `csv` with zstd", None, partial(packed, "--format csv")
    )
    parquet = partial(to_null, "--format parquet")
    yield against_release(bench, "1M grids as Parquet", None, parquet).published(GRIDS)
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

    def verify_as(name: str, it: Bench, scale: int) -> Timer:
        grids = bench.made(f"grids-{scale}.{name}", f"-c {scale}M --format {name}")
        return it.ours(f"verify {grids}")

    verify = partial(verify_as, "text", bench)

    yield cost("`rank` of 1M grids, one core", "x unrank", 3, rank)
    yield cost(
        "`verify` of 1M grids",
        "x floor",
        5,
        lambda scale: (verify(scale), bench.floor(scale * MILLION)),
    ).published(FILES, "all")
    yield cost("`verify` of 10M grids", "x 1M", 12, lambda _: (verify(10), verify(1)))
    for name in ("text", "line", "pretty", "csv", "jsonl", "json", "npy", "parquet"):
        timer = partial(verify_as, name)
        yield against_release(bench, f"`verify` of 1M grids as `{name}`", None, timer)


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

    def to_zstd(bench: Bench, scale: int) -> Timer:
        table = bench.made(f"table-{scale}.csv", f"puzzles -c {scale * 200}k --seed 1")
        line = f"convert {table} -qt1 --columns puzzle,solution"
        return bench.ours(f"{line} --format csv --compression zstd")

    def against_uniform(copies: int, scale: int) -> tuple[Timer, Timer]:
        return augment(copies, scale), to_array(f"--uniform -c {scale}M", scale)

    def dedupe(scale: int) -> Timer:
        third = boards("grids", scale * MILLION)
        rest = bench.made(f"kin-{scale}.txt", f"-c {scale}M --seed 2 --format line")
        return on_one_core(f"convert {third} {rest} {third} --dedupe exact --memory 64M")

    def tenfold(name: str, timer: Callable[[int], Timer]) -> Case:
        return cost(name, "x a tenth as many", 12, lambda _: (timer(10), timer(1)))

    for kind, name in (("grids", "grids"), ("puzzles", "minimal puzzles")):
        title = f"`--canonical` of 20,000 {name}"
        yield speed(title, "x crate", 5, partial(against_crate, kind)).published(FILES)
        yield tenfold(f"`--canonical` of 200,000 {name}", partial(minlex, kind))
    title = "1M grids by `--augment 1000`"
    yield cost(title, "x `--uniform`", 3, partial(against_uniform, 1_000))
    yield cost("1M grids by `--augment 1`", "x `--uniform`", 3, partial(against_uniform, 1))
    yield tenfold("10M grids by `--augment 1000`", partial(augment, 1_000))
    title = "`--dedupe exact --memory 64M` of 30M grids"
    yield tenfold(title, dedupe).published(FILES)
    yield against_release(bench, "200,000 puzzles to `csv` with zstd", None, to_zstd)

    def cleaned(steps: str, scale: int) -> Timer:
        line = f"convert {boards('puzzles', scale * 200_000)} {steps} --seed 1 --format line -qo"
        return partial(bench.into_folder, line) if "--splits" in steps else bench.ours(f"{line}-")

    def to_hrm(scale: int) -> tuple[Timer, Timer]:
        line = f"convert {boards('puzzles', scale * 1_000)} --augment 1000 --seed 1 -q"
        array = bench.ours(f"{line} --columns puzzle,solution --sync -o pairs.npy")
        return partial(bench.into_folder, f"{line} --format hrm -o"), array

    def stats(scale: int) -> tuple[Timer, Timer]:
        puzzles = boards("puzzles", scale * 50_000)
        return on_one_core(f"stats {puzzles}"), on_one_core(f"grade {puzzles}")

    def overlaps(scale: int) -> Timer:
        puzzles = boards("puzzles", scale * 50_000)
        return bench.ours(f"stats {puzzles} {puzzles} --memory 16M")

    title = "1,000 puzzles to `hrm`, with `--augment 1000`"
    yield cost(title, "x `npy` with `--sync`", None, to_hrm).published(FILES, "all")
    yield cost("`stats` of 50,000 puzzles", "x `grade`", 1.5, stats).published(FILES)
    yield tenfold("`stats --memory 16M` of twice 500,000 puzzles", overlaps)
    all_steps = "--valid --dedupe class --sort random --splits a=90%,b=10% --memory 16M"
    for steps in ("--sort random", "--sort random --memory 16M", "--sort clues --memory 16M"):
        yield tenfold(f"`{steps}` of 2M puzzles", partial(cleaned, steps))
    title = "2M puzzles cleaned, shuffled and split in 16 MiB"
    yield tenfold(title, partial(cleaned, all_steps)).published(FILES, "all")


def repeated(bench: Bench, source: Path, count: int) -> Path:
    puzzles = [it for it in source.read_text().splitlines() if len(it) == 81 and it[0] != "#"]
    path = bench.folder / f"{source.stem}-{count}.txt"
    path.write_text("".join(puzzles[at % len(puzzles)] + "\n" for at in range(count)))
    return path


def solving(source: Path, count: int, bench: Bench, scale: int) -> Timer:
    return bench.ours(f"solve -t1 {repeated(bench, source, scale * count).name}", pin=True)


def title_of_solving(name: str) -> str:
    return f"solve {PUZZLE_SETS[name][1]:,} of {'17-clue' if name == 'seventeen' else name}"


def solving_cases(bench: Bench, sets: dict[str, Path]) -> Iterator[Case]:
    def against_crate(name: str, scale: int) -> tuple[Timer, Timer]:
        path = repeated(bench, sets[name], scale * PUZZLE_SETS[name][1])
        peer = partial(bench.seconds, [bench.peers / "peer", "solve", path], pin=True)
        return solving(sets[name], PUZZLE_SETS[name][1], bench, scale), peer

    def against_qqwing(scale: int) -> tuple[Timer, Timer]:
        path = repeated(bench, sets["seventeen"], scale * 1_000)
        peer = partial(bench.seconds, ["qqwing", "--solve", "--count-solutions"], path, pin=True)
        return solving(sets["seventeen"], 1_000, bench, scale), peer

    for name in sets:
        title, target = title_of_solving(name), PUZZLE_SETS[name][0]
        yield speed(title, "x crate", target, partial(against_crate, name)).published(ANSWERS)
    if "seventeen" in sets:
        yield speed("solve 1,000 of 17-clue", "x qqwing", None, against_qqwing).published(ANSWERS)


def puzzle_cases(bench: Bench) -> Iterator[Case]:
    def puzzles(count: int, line: str, pin: bool = False) -> Timer:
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
    yield speed("5,000 minimal puzzles", "x crate", 3, minimal).published(PUZZLES)
    graded = partial(against_crate, "")
    yield speed("5,000 graded puzzles", "x crate", 2, graded).published(PUZZLES)
    yield speed("200 graded puzzles", "x qqwing", None, against_qqwing).published(PUZZLES)
    both_cores = partial(two_threads, 20_000, "")
    yield speed("20,000 graded puzzles", "x one thread", 1.8, both_cores).published(PUZZLES, "2")
    yield speed(
        "200 expert puzzles, two threads",
        "x one thread",
        1.8,
        partial(two_threads, 200, "--difficulty expert"),
    )


def rating_cases(bench: Bench, sets: dict[str, Path]) -> Iterator[Case]:
    def minimal(count: int, column: str = "se") -> str:
        name = bench.made(f"minimal-{count}.csv", f"puzzles --seed 1 -c {count}")
        return f"grade -t1 --columns {column} {name}"

    def hardest(count: int) -> str:
        return f"grade -t1 --columns se {repeated(bench, sets['hardest1106'], count).name}"

    def both(name: str, line: Callable[[int], str], count: int) -> Iterator[Case]:
        yield each_of(bench, name, None, line, count).published(ANSWERS)
        yield against_release(bench, name, None, lambda it, n: it.ours(line(n * count), pin=True))

    yield from both("SE of a minimal puzzle", minimal, 5_000)
    completions = partial(minimal, column="completion")
    title = "the completion of a minimal puzzle"
    yield each_of(bench, title, None, completions, 5_000).published(ANSWERS)

    def traces(scale: int) -> tuple[Timer, Timer]:
        command: Command = [bench.peers / "peer", "puzzles", str(scale * 5_000)]
        ours = bench.ours(minimal(scale * 5_000, "trace"), pin=True)
        return ours, partial(bench.seconds, command, pin=True)

    title = "the traces of 5,000 minimal puzzles"
    yield cost(title, "x crate making them", 0.4, traces).published(ANSWERS)
    if "hardest1106" in sets:
        yield from both("SE of one of hardest1106", hardest, 25)


def search_cases(bench: Bench) -> Iterator[Case]:
    def line(flags: str, count: int) -> str:
        # Times vary widely among searches, so every release must be timed on the same ones.
        return f"puzzles --seed 1 --share-solutions -t1 -qo- -c {count} {flags}"

    for flags, count, target in SEARCHES + LONG_SEARCHES:
        is_long = (flags, count, target) in LONG_SEARCHES
        case = each_of(bench, f"`{flags}`", target, partial(line, flags), count, is_long)
        yield case.published(FILTERS)


def peak_against_release(bench: Bench, name: str, line: str, delay: float = 0) -> Case:
    def measure(_scale: int, _runs: int) -> Reading:
        ours, other = (
            max(it.peak_mib(f"{line} -qt8", delay) for _ in range(3))
            for it in (bench, bench.with_release())
        )
        return Reading(ours / other, f"{rounded(ours)} MiB", f"{rounded(other)} MiB")

    return Case(f"peak memory, {name}", "x release", 1, measure)


def memory_cases(bench: Bench) -> Iterator[Case]:
    peak = partial(peak_against_release, bench)
    yield peak("100M grids", "-c 100M -o /dev/null").published(GRIDS, "8")
    yield peak("1M grids, slow reader", "-c 1M -o-", delay=1)
    yield peak("1M uniform grids, slow reader", "-c 1M --uniform -o-", delay=1)
    yield peak("1M grids with zstd", "-c 1M --format line --compression zstd -o-")
    yield peak("1M grids as Parquet", "-c 1M --format parquet -o-")
    yield peak("20,000 rated puzzles", "puzzles -c 20k --seed 1 --columns se -o-")


def building_case(ours: Path, release: Path) -> Case:
    def measure(_scale: int, _runs: int) -> Reading:
        now, before = clean_build(ours), clean_build(release)
        return Reading(now / before, duration(now), duration(before))

    return Case("a clean release build", "x release", 0.85, measure).published(BUILDING, "all")


def cases(bench: Bench, sets: dict[str, Path]) -> Iterator[Case]:
    yield from grid_cases(bench)
    yield from memory_cases(bench)
    yield from checking_cases(bench)
    yield from converting_cases(bench)
    yield from solving_cases(bench, sets)
    yield from puzzle_cases(bench)
    yield from rating_cases(bench, sets)
    yield from search_cases(bench)

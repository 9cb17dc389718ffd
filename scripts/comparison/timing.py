"""Timing whole processes, in alternation."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

TIMED = Path(__file__).resolve().parent.parent / "peer/timed.py"

Command = Sequence[str | Path]
Timer = Callable[[], float]


def medians(timers: Sequence[Timer], runs: int, at_least: float = 0) -> list[float]:
    """Runs the timers in turn, that many times and for `at_least` seconds."""
    rounds: list[list[float]] = []
    started = time.perf_counter()
    while len(rounds) < runs or time.perf_counter() - started < at_least:
        rounds.append([timer() for timer in timers])
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def clean_build(package: Path) -> float:
    with tempfile.TemporaryDirectory() as target:
        command = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", target]
        started = time.perf_counter()
        subprocess.check_call(command, cwd=package)
        return time.perf_counter() - started


@contextmanager
def pinned(pin: bool) -> Iterator[None]:
    """If so, all threads of the processes that start here share one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)} if pin else cores)
    yield
    os.sched_setaffinity(0, cores)


@dataclass
class Bench:
    sudoku: Path
    release: Path
    peers: Path
    python: Path
    folder: Path
    grid_bytes: int = 163

    def seconds(self, command: Command, stdin: Path | None = None, pin: bool = False) -> float:
        """The wall time of a command."""
        with pinned(pin), open(stdin or os.devnull, "rb") as source:
            started = time.perf_counter()
            subprocess.check_call(command, cwd=self.folder, stdin=source, stdout=subprocess.DEVNULL)
            return time.perf_counter() - started

    def in_python(self, work: str, count: int, pin: bool = False) -> Timer:
        def timer() -> float:
            # Idle threads of NumPy's linear algebra spin for a while after it is imported.
            environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
            with pinned(pin):
                command: Command = [self.python, TIMED, work, str(count)]
                return float(subprocess.check_output(command, env=environment))

        return timer

    def ours(self, line: str, stdin: Path | None = None, pin: bool = False) -> Timer:
        return lambda: self.seconds([self.sudoku, *line.split()], stdin, pin)

    def with_release(self) -> "Bench":
        """The same, with the released command in place of this one."""
        return replace(self, sudoku=self.release)

    def with_grid_bytes(self, count: int) -> "Bench":
        return replace(self, grid_bytes=count)

    def piped(self, line: str) -> Timer:
        script = f'"$0" {line} -qo- | cat'
        return lambda: self.seconds(["bash", "-o", "pipefail", "-c", script, self.sudoku])

    def floor(self, grids: int, over_old: bool = False) -> Timer:
        names = ["floor.tmp", "out"] if over_old else ["out"]
        return lambda: self.warm_write(self.floor_command(grids, *names), grids, over_old)

    def to_file(self, line: str, grids: int, over_old: bool = False) -> Timer:
        command: Command = [self.sudoku, *line.split(), "-c", str(grids), "-qo", "out"]
        return lambda: self.warm_write(command, grids, over_old)

    def to_new_file(self, line: str) -> Timer:
        """For a file so small that it needs no discarded write."""

        def timer() -> float:
            elapsed = self.seconds([self.sudoku, *line.split(), "-qo", "out"])
            (self.folder / "out").unlink()
            return elapsed

        return timer

    def into_folder(self, line: str) -> float:
        """Times a command that lacks only the name of its new folder."""
        elapsed = self.ours(f"{line} folder")()
        shutil.rmtree(self.folder / "folder")
        return elapsed

    def floor_command(self, grids: int, name: str, *target: str) -> Command:
        return [self.peers / "floor", name, str(grids * self.grid_bytes), *target]

    def warm_write(self, command: Command, grids: int, over_old: bool, pin: bool = False) -> float:
        """Times a write right after a discarded one: a cold one can be ten times as slow."""
        if over_old:
            self.seconds(command)
        self.seconds(self.floor_command(grids, "discarded"))
        (self.folder / "discarded").unlink()
        elapsed = self.seconds(command, pin=pin)
        written = self.folder / "out"
        if written.is_dir():
            shutil.rmtree(written)
        else:
            written.unlink()
        return elapsed

    def made(self, name: str, line: str) -> str:
        """The name of an input file, which our command makes on first use."""
        if not (self.folder / name).exists():
            self.ours(f"{line} -q --sync -o {name}")()
        return name

    def peak_mib(self, line: str, delay: float = 0) -> float:
        """The peak resident memory, with a reader that waits `delay` seconds before it starts."""
        report = self.folder / "peak"
        command: Command = ["time", "-f", "%M", "-o", report, self.sudoku, *line.split()]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
            time.sleep(delay)
            subprocess.run(["cat"], stdin=process.stdout, stdout=subprocess.DEVNULL, check=True)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return int(report.read_text()) / 1024

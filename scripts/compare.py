#!/usr/bin/env python3
"""Measure every speed target side by side: against the write floor, the peers and a release.

A full run rewrites the tables in docs/performance.md and the chart in docs/comparison.svg.
It needs Linux, git, cargo, pip, GNU time, qqwing, cadical, sgt-puzzles and 12 GB of free disk.
--quick sets only the headline rows beside the release, and needs no peer to be installed.
"""

import argparse
import datetime
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from comparison.case import Case, Reading
from comparison.cases import PUZZLE_SETS, building_case, cases
from comparison.chart import chart
from comparison.headlines import headline_cases
from comparison.python_cases import python_cases
from comparison.size_cases import size_cases
from comparison.table import tables
from comparison.timing import Bench, Command
from comparison.variant_cases import variant_cases

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "a062f4d"
VENV = ROOT / "target/compare-venv"

# AVX2 is measured even where the processor has more: it is what most users have.
NO_AVX512 = "--cfg disable_dispatch_avx512"

INPUTS = [*PUZZLE_SETS, "killers"]

Result = tuple[Case, Reading]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in INPUTS:
        parser.add_argument(f"--{name}", type=Path, metavar="FILE", help="a public puzzle set")
    parser.add_argument("--quick", action="store_true", help="the headline rows; writes nothing")
    parser.add_argument("--runs", type=int, default=7, help="the fewest pairs of runs for a row")
    parser.add_argument("--only", metavar="REGEX", help="measure these rows, and write nothing")
    parser.add_argument("--scale", type=int, default=1, help="times the size; writes nothing")
    return parser.parse_args()


def build(package: Path) -> Path:
    """Returns the folder of the programs. It is not the usual one, since the flags differ."""
    target = package / "target/compare"
    command: Command = ["cargo", "build", "--release", "--locked", "--target-dir", target]
    subprocess.run(command, cwd=package, env={**os.environ, "RUSTFLAGS": NO_AVX512}, check=True)
    return target / "release"


def install_package() -> None:
    """Installs our Python package and its peers."""
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    target = ROOT / "python/target/compare"
    variables = {**os.environ, "RUSTFLAGS": NO_AVX512, "CARGO_TARGET_DIR": str(target)}
    packages: Command = ["--requirement", ROOT / "scripts/peer/requirements.txt", ROOT / "python"]
    command: Command = [VENV / "bin/pip", "install", "--quiet", *packages]
    subprocess.run(command, env=variables, check=True)


def release_source() -> Path:
    folder = ROOT / "target" / RELEASE
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        folder.mkdir(parents=True)
        subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
    return folder


def vector_level(sudoku: Path) -> str:
    probe = subprocess.run([sudoku, "-c1", "-o-", "--json"], capture_output=True, check=True)
    return str(json.loads(probe.stderr)["vector_level"])


def machine() -> str:
    cpu = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    rustc = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    return (
        f"{cpu.get('model name', platform.machine())} (family {cpu.get('cpu family', 'unknown')}), "
        f"{len(os.sched_getaffinity(0))} cores, Linux, Rust {rustc}"
    )


def measure(bench: Bench, sets: dict[str, Path], options: argparse.Namespace) -> list[Result]:
    """Prints every row with its target, and returns those for the manual."""
    results = []
    killers = sets.pop("killers", None)
    rows = [*headline_cases(bench, sets)]
    if not options.quick:
        building = building_case(ROOT, release_source())
        rows += [*cases(bench, sets), *size_cases(bench), *variant_cases(bench, killers)]
        rows += [*python_cases(bench), building]
    for case in rows:
        if re.search(options.only or "", f"{case.name}, {case.unit}"):
            reading = case.measure(options.scale, options.runs)
            figures = f"{case.show(reading.value)} ({reading.ours} / {reading.other})"
            print(f"{case.name}: {figures}; {case.verdict(reading.value)}", flush=True)
            results += [(case, reading)] if case.group else []
    return results


def publish(results: list[Result], hardware: str) -> None:
    today = datetime.datetime.now(datetime.UTC).date()
    measured = f"Measured in one run on {today}: {hardware}.\n{tables(results)}"
    page = ROOT / "docs/performance.md"
    before, _, after = re.split(r"(?s)(<!-- table -->.*<!-- /table -->)", page.read_text())
    page.write_text(f"{before}<!-- table -->\n{measured}\n<!-- /table -->{after}")
    values = [(case, reading.value) for case, reading in results]
    (ROOT / "docs/comparison.svg").write_text(chart(values, hardware))


def main() -> None:
    options = arguments()
    sets = {name: path.resolve() for name in INPUTS if (path := getattr(options, name))}
    is_full = not options.quick and not options.only and options.scale == 1
    if is_full and len(sets) < len(INPUTS):
        raise SystemExit(f"a full run needs --{', --'.join(INPUTS)}; or pass --quick or --only")
    peers = build(ROOT / "scripts/peer")
    programs = [build(package) / "sudoku" for package in (ROOT, release_source())]
    if not options.quick:
        install_package()
    # The system's temporary folder may be in memory, which would not be a fair floor.
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
        # How a program was written to disk changes how much of it counts as its memory.
        copies = [Path(shutil.copy(it, f"{folder}/sudoku-{at}")) for at, it in enumerate(programs)]
        bench = Bench(copies[0], copies[1], peers, VENV / "bin/python", Path(folder))
        results = measure(bench, sets, options)
    if is_full:
        publish(results, f"{machine()}, {vector_level(programs[0])}")


if __name__ == "__main__":
    main()

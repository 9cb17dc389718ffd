#!/usr/bin/env python3
"""Measure every speed target side by side: against the write floor, the peers and a release.

A full run rewrites the table in docs/performance.md and the chart in docs/comparison.svg.
It needs Linux, git, cargo, pip, GNU time, qqwing and 8 GB of free disk.
"""

import argparse
import datetime
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from comparison.cases import PUZZLE_SETS, Case, cases
from comparison.chart import chart
from comparison.python_cases import python_cases
from comparison.timing import Bench, Command

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "2eaff13"

# Where the processor has more, AVX2 is measured too: it is what most users have.
FLAGS = {"avx2": "--cfg disable_dispatch_avx512", "avx512": ""}

# A case, its value and the times behind it.
Result = tuple[Case, float, str]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in PUZZLE_SETS:
        parser.add_argument(f"--{name}", type=Path, metavar="FILE", help="a public puzzle set")
    parser.add_argument("--runs", type=int, default=7, help="the fewest pairs of runs for a row")
    parser.add_argument("--only", metavar="REGEX", help="measure these rows, and write nothing")
    parser.add_argument("--scale", type=int, default=1, help="times the size; writes nothing")
    return parser.parse_args()


def build(package: Path, flags: str = "") -> Path:
    """Returns the folder of the programs. Each set of flags has its own, so that none is redone."""
    target = package / ("target/forced" if flags else "target")
    command: Command = ["cargo", "build", "--release", "--locked", "--target-dir", target]
    subprocess.run(command, cwd=package, env={**os.environ, "RUSTFLAGS": flags}, check=True)
    return target / "release"


def install_package(flags: str) -> Path:
    """Returns an interpreter that has our Python package and its peers."""
    environment = ROOT / "target/compare-venv"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    target = ROOT / ("python/target/forced" if flags else "python/target")
    variables = {**os.environ, "RUSTFLAGS": flags, "CARGO_TARGET_DIR": str(target)}
    packages: Command = ["--requirement", ROOT / "scripts/peer/requirements.txt", ROOT / "python"]
    command: Command = [environment / "bin/pip", "install", "--quiet", *packages]
    subprocess.run(command, env=variables, check=True)
    return environment / "bin/python"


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
    for case in [*cases(bench, sets), *python_cases(bench)]:
        if re.search(options.only or "", f"{case.name}, {case.unit}"):
            value, detail = case.measure(options.scale, options.runs)
            verdict = f"target {case.target_text()}{'' if case.is_met(value) else ', MISSED'}"
            print(f"{case.name}: {case.show(value)} ({detail}); {verdict}", flush=True)
            results += [(case, value, detail)] if case.is_published else []
    return results


def publish(by_level: dict[str, list[Result]]) -> None:
    today, hardware = datetime.datetime.now(datetime.UTC).date(), machine()
    lines = [f"Measured on {today}: {hardware}.", ""]
    lines += [f"| Work | {' | '.join(by_level)} |", "|---" * (1 + len(by_level)) + "|"]
    for row in zip(*by_level.values(), strict=True):
        cells = (f"{case.show(value)} ({detail})" for case, value, detail in row)
        lines.append(f"| {row[0][0].name} | {' | '.join(cells)} |")
    page, table = ROOT / "docs/performance.md", "\n".join(lines)
    before, _, after = re.split(r"(?s)(<!-- table -->.*<!-- /table -->)", page.read_text())
    page.write_text(f"{before}<!-- table -->\n{table}\n<!-- /table -->{after}")
    level, results = next(iter(by_level.items()))
    values = [(case, value) for case, value, _ in results]
    (ROOT / "docs/comparison.svg").write_text(chart(values, f"{hardware}, {level}"))


def main() -> None:
    options = arguments()
    sets = {name: path.resolve() for name in PUZZLE_SETS if (path := getattr(options, name))}
    is_full = not options.only and options.scale == 1
    if is_full and len(sets) < len(PUZZLE_SETS):
        raise SystemExit(f"a full run needs --{', --'.join(PUZZLE_SETS)}; or pass --only")
    peers, best = build(ROOT / "scripts/peer"), vector_level(build(ROOT) / "sudoku")

    by_level = {}
    for level, flags in (FLAGS if best == "avx512" else {best: ""}).items():
        ours, release = (build(package, flags) / "sudoku" for package in (ROOT, release_source()))
        python = install_package(flags)
        print(f"-- {level}")
        # The system's temporary folder may be in memory, which would not be a fair floor.
        with tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
            bench = Bench(ours, release, peers, python, Path(folder))
            by_level[level] = measure(bench, sets, options)
    if is_full:
        publish(by_level)


if __name__ == "__main__":
    main()

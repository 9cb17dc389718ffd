#!/usr/bin/env python3
"""Measure every speed target side by side, at the usual size and at ten times that.

A full run rewrites the table in docs/performance.md and the chart in docs/comparison.svg.
It needs Linux, cargo, GNU time, qqwing and 8 GB of free disk.
"""

import argparse
import datetime
import json
import platform
import re
import subprocess
import tempfile
from pathlib import Path

from comparison.cases import PUZZLE_SETS, Case, cases
from comparison.chart import chart
from comparison.timing import Bench

ROOT = Path(__file__).resolve().parent.parent
SCALES = (1, 10)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in PUZZLE_SETS:
        parser.add_argument(f"--{name}", type=Path, metavar="FILE", help="a public puzzle set")
    parser.add_argument("--runs", type=int, default=15, help="pairs of runs at the usual size")
    parser.add_argument("--only", metavar="REGEX", help="print these rows, and write nothing")
    parser.add_argument("--usual", action="store_true", help="one size, and write nothing")
    return parser.parse_args()


def build() -> tuple[Path, Path]:
    for package in (ROOT, ROOT / "scripts/peer"):
        command = ["cargo", "build", "--release", "--locked", "--target-dir", "target"]
        subprocess.run(command, cwd=package, check=True)
    return ROOT / "target/release/sudoku", ROOT / "scripts/peer/target/release"


def machine(sudoku: Path) -> str:
    probe = subprocess.run([sudoku, "-c1", "-o-", "--json"], capture_output=True, check=True)
    summary = json.loads(probe.stderr)
    cpu = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    rustc = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    return (
        f"{cpu.get('model name', platform.machine())} (family {cpu.get('cpu family', 'unknown')}), "
        f"{summary['threads']} cores, {summary['vector_level']}, Linux, Rust {rustc}"
    )


def row(case: Case, results: list[tuple[float, str]]) -> str:
    cells = [
        f"{case.show(value)}{'' if case.is_met(value) else ' **missed**'} ({detail})"
        for value, detail in results
    ]
    cells += ["-"] * (len(SCALES) - len(cells))
    return f"| {case.name} | {case.target_text()} | {' | '.join(cells)} |"


def publish(rows: list[str], hardware: str, values: list[tuple[Case, float]]) -> None:
    today = datetime.datetime.now(datetime.UTC).date()
    head = ["| Work | Target | Usual size | Ten times |", "|---|---|---|---|"]
    table = "\n".join([f"Measured on {today}: {hardware}.", "", *head, *rows])
    page = ROOT / "docs/performance.md"
    before, _, after = re.split(r"(?s)(<!-- table -->.*<!-- /table -->)", page.read_text())
    page.write_text(f"{before}<!-- table -->\n{table}\n<!-- /table -->{after}")
    (ROOT / "docs/comparison.svg").write_text(chart(values, hardware))


def main() -> None:
    options = arguments()
    sets = {name: path.resolve() for name in PUZZLE_SETS if (path := getattr(options, name))}
    is_full = not (options.only or options.usual)
    if is_full and len(sets) < len(PUZZLE_SETS):
        raise SystemExit(f"a full run needs --{', --'.join(PUZZLE_SETS)}; or pass --usual")
    sudoku, peers = build()

    rows, values = [], []
    # The system's temporary folder may be in memory, which would not be a fair floor.
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
        for case in cases(Bench(sudoku, peers, Path(folder)), sets):
            if options.only and not re.search(options.only, case.name):
                continue
            scales = SCALES if case.scales and not options.usual else SCALES[:1]
            runs = [options.runs if scale == 1 else max(3, options.runs // 3) for scale in scales]
            results = list(map(case.measure, scales, runs))
            rows.append(row(case, results))
            values.append((case, results[0][0]))
            print(rows[-1], flush=True)
    if is_full:
        publish(rows, machine(sudoku), values)


if __name__ == "__main__":
    main()

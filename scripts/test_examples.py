#!/usr/bin/env python3
"""Run the shell and Python examples of some pages, each page in order and in a folder of its own.

Usage: test_examples.py SUDOKU PAGE...
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def run_page(page: Path, sudoku: Path) -> None:
    examples = re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text())
    assert examples, f"{page} has no examples"
    with tempfile.TemporaryDirectory() as folder:
        path = f"{sudoku.parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "HF_HUB_OFFLINE": "1", "HF_HOME": folder}
        for language, code in examples:
            command = [*RUNNERS[language], code]
            run = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
            assert run.returncode == 0, f"{page}:\n{code}\n{run.stderr.decode()}"
    print(f"{page}: {len(examples)} examples ran")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    for name in sys.argv[2:]:
        run_page(Path(name), Path(sys.argv[1]).resolve())

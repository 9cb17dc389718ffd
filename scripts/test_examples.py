#!/usr/bin/env python3
"""Run the shell and Python examples of some pages, each block by itself in an empty folder.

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
    path = os.pathsep.join(
        [str(sudoku.parent), os.path.dirname(sys.executable), os.environ["PATH"]]
    )
    for language, code in examples:
        with tempfile.TemporaryDirectory() as folder:
            environment = {**os.environ, "PATH": path, "HF_HUB_OFFLINE": "1", "HF_HOME": folder}
            command = [*RUNNERS[language], code]
            run = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
            assert run.returncode == 0, f"{page}:\n{code}\n{run.stderr.decode()}"
    print(f"{page}: {len(examples)} examples ran")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    for name in sys.argv[2:]:
        run_page(Path(name), Path(sys.argv[1]).resolve())

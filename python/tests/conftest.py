import os
import subprocess

import pytest

import sudoku_gen as sg


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the command that SUDOKU names, or the one on the PATH, and returns its output."""

    def run(line):
        arguments = [os.environ.get("SUDOKU", "sudoku"), *line.split(), "-q"]
        return subprocess.check_output(arguments, text=True)

    return run


@pytest.fixture(scope="session")
def pairs():
    x, y = sg.Puzzles(seed=1)[:50]
    x.flags.writeable = y.flags.writeable = False
    return x, y

#!/usr/bin/env bash
# Builds the wheel of the last commit and tests it in a fresh environment. Then installs the package
# from its source archive and from a git URL. It needs maturin.
# Usage: test-python.sh SUDOKU
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
SUDOKU=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export SUDOKU CARGO_TARGET_DIR=$root/python/target PIP_DISABLE_PIP_VERSION_CHECK=1

# Installs a requirement alone, and checks that it works and brought nothing but NumPy.
install() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "$2"
    diff <("$1/bin/pip" freeze | grep -o '^[a-z_-]*' | tr _ -) <(printf 'numpy\nsudoku-gen\n')
    diff <("$1/bin/python" -c 'import sudoku_gen as sg; print(sg.Puzzles(seed=1)[0][0])') \
        <("$SUDOKU" puzzles -c 1 --seed 1 --format line --quiet --output -)
}

cd "$scratch"
git clone --quiet "$root" clone
maturin build --quiet --release --manifest-path clone/python/Cargo.toml --out dist
maturin sdist --manifest-path clone/python/Cargo.toml --out dist

install from-wheel dist/sudoku_gen-*-abi3-*.whl
from-wheel/bin/pip install --quiet --constraint "$root/scripts/requirements.txt" pytest pandas pyarrow mypy
from-wheel/bin/pytest --quiet clone/python/tests
from-wheel/bin/python -m mypy.stubtest sudoku_gen
from-wheel/bin/python "$root/scripts/test_examples.py" "$SUDOKU" clone/python/README.md

install from-archive dist/sudoku_gen-*.tar.gz
install from-git "git+file://$scratch/clone#subdirectory=python"
echo "Python: the wheel, the source archive and the git URL all install"

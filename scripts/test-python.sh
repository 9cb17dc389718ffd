#!/usr/bin/env bash
# Packs the last commit into a source archive, has pip build the wheel from that, and tests the wheel
# and the recipes in a fresh environment. It needs maturin.
# Usage: test-python.sh SUDOKU
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
SUDOKU=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export SUDOKU CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} PIP_DISABLE_PIP_VERSION_CHECK=1

cd "$scratch"
git clone --quiet "$root" clone
maturin sdist --manifest-path clone/python/Cargo.toml --out dist
python3 -m venv venv
venv/bin/pip wheel --quiet --no-deps --no-cache-dir --wheel-dir dist dist/sudoku_datagen-*.tar.gz

# Installed alone, it works and brings nothing but NumPy.
venv/bin/pip install --quiet dist/sudoku_datagen-*-abi3-*.whl
diff <(venv/bin/pip freeze | grep -o '^[a-z_-]*' | tr _ -) <(printf 'numpy\nsudoku-datagen\n')
diff <(venv/bin/python -c 'import sudoku_gen as sg; print(sg.Puzzles(seed=1)[0][0])') \
    <("$SUDOKU" puzzles -c 1 --seed 1 --format line --quiet --output -)

venv/bin/pip install --quiet --no-compile --constraint "$root/scripts/requirements.txt" \
    pytest pandas pyarrow zstandard mypy
venv/bin/pytest --quiet clone/python/tests
venv/bin/python -m mypy.stubtest sudoku_gen
venv/bin/python "$root/scripts/test_examples.py" "$SUDOKU" clone/python/README.md

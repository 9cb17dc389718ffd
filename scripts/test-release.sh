#!/usr/bin/env bash
# Before a release: installs the command and the Python package from the last commit's git URL, and
# checks that they agree. CI installs them only from their archives.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} PIP_DISABLE_PIP_VERSION_CHECK=1

cd "$scratch"
git clone --quiet "$root" clone
cargo install --quiet --locked --root installed --git "file://$scratch/clone" sudoku-gen
installed/bin/sudoku -c 1000000 --threads 8
installed/bin/sudoku verify sudoku.txt --count 1000000 --first-digit 4

python3 -m venv venv
venv/bin/pip install --quiet "git+file://$scratch/clone#subdirectory=python"
diff <(venv/bin/python -c 'import sudoku_gen as sg; print(sg.Puzzles(seed=1)[0][0])') \
    <(installed/bin/sudoku puzzles -c 1 --seed 1 --format line --quiet --output -)
echo "The command and the Python package both install from a git URL"

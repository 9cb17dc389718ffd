#!/usr/bin/env bash
# Installs the last commit from its packaged crate, and runs the main job outside the checkout.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

cd "$scratch"
git clone --quiet "$root" clone
CARGO_TARGET_DIR=$scratch/packaged cargo package --quiet --locked --no-verify --manifest-path clone/Cargo.toml
tar -xzf packaged/package/sudoku-gen-*.crate
test -x sudoku-gen-*/scripts/slurm-submit.sh
cargo install --quiet --locked --root installed --path sudoku-gen-*/

installed/bin/sudoku -c 1000000 --threads 8
installed/bin/sudoku verify sudoku.txt --count 1000000 --first-digit 4

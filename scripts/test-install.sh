#!/usr/bin/env bash
# Installs the last commit from a git URL and from the packaged crate, and runs the main job
# with each outside the checkout.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$root/target/install

cd "$scratch"
git clone --quiet "$root" clone
cargo install --quiet --locked --root from-git --git "file://$scratch/clone" sudoku-gen

CARGO_TARGET_DIR=$scratch/packaged cargo package --quiet --locked --no-verify --manifest-path clone/Cargo.toml
tar -xzf packaged/package/sudoku-gen-*.crate
test -x sudoku-gen-*/scripts/slurm-submit.sh
cargo install --quiet --locked --root from-crate --path sudoku-gen-*/

for prefix in from-git from-crate; do
    "$prefix/bin/sudoku" -c 1000000 --threads 8
    "$prefix/bin/sudoku" verify sudoku.txt --count 1000000 --first-digit 4
    rm sudoku.txt
done

#!/usr/bin/env bash
# Runs the golden and unit tests on aarch64 under qemu, and type-checks for Windows. Both use
# the oldest Rust that the package supports.
#
# Usage: test-targets.sh [PREFIX]
# Needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user. If PREFIX has no
# toolchain yet, micromamba installs one there from conda-forge (2 GB).
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
prefix=$(realpath -m "${1:-$root/target/toolchain}")
cd "$root"
version=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
arm=aarch64-unknown-linux-gnu
windows=x86_64-pc-windows-msvc

if [[ ! -x $prefix/bin/cargo ]]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
        "rust=$version" "rust-std-$arm=$version" "rust-std-$windows=$version"
fi
export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=$root/target/cross
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"

rustc --version
# Parquet's compressor is C, and there is no C compiler for Windows here.
RUSTFLAGS=-Dwarnings cargo check --locked --target $windows --no-default-features
cargo test --locked --target $arm --test golden --lib

#!/usr/bin/env bash
# Runs tests for Windows under Wine and for aarch64 under qemu, and type-checks for macOS. All use
# the oldest Rust that the package supports.
#
# Usage: test-targets.sh [windows|arm|macos]...
# Needs Debian's wine, wine64, gcc-mingw-w64-x86-64-win32, gcc-aarch64-linux-gnu,
# libc6-dev-arm64-cross and qemu-user. If TOOLCHAIN, by default target/toolchain, has no Rust yet,
# micromamba installs one there from conda-forge (2 GB).
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
prefix=$(realpath -m "${TOOLCHAIN:-$root/target/toolchain}")
cd "$root"
version=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
(($#)) || set -- windows arm macos

if [[ ! -x $prefix/bin/cargo ]]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "rust=$version" \
        "rust-src=$version" "rust-std-"{aarch64-unknown-linux-gnu,aarch64-apple-darwin}"=$version"
fi
export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=$root/target/cross
rustc --version

arm() {
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    cargo test --locked --target aarch64-unknown-linux-gnu --test golden --lib
}

macos() {
    # zstd is C, and there is no C compiler for macOS here.
    RUSTFLAGS=-Dwarnings cargo check --locked --target aarch64-apple-darwin --no-default-features
}

windows() {
    local target=x86_64-pc-windows-gnu library=$CARGO_TARGET_DIR/wine-libraries
    export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all WINEPATH=$library LC_ALL=C.UTF-8
    # With random addresses, Debian's Wine fails to start about one process in some thousands.
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER="setarch --addr-no-randomize wine"

    # Rust's standard library needs this function, which Wine 8 lacks.
    mkdir -p "$library"
    x86_64-w64-mingw32-gcc -shared -o "$library/bcryptprimitives.dll" -x c - -ladvapi32 <<'END'
unsigned char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *bytes, unsigned long long size) { return SystemFunction036(bytes, size); }
END
    # conda-forge has no standard library for this target, so it is built from source.
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$prefix/lib/rustlib/src/rust/library \
        cargo test --locked --no-fail-fast -Zbuild-std=std,panic_unwind --target $target \
        --test golden --test cli --test library

    # These need a console, which `script` lends.
    local program=$CARGO_TARGET_DIR/$target/debug/sudoku.exe scratch=$CARGO_TARGET_DIR/scratch
    rm -rf "$scratch" && mkdir "$scratch" && cd "$scratch"
    on_console() { PROGRAM=$program timeout 60 script -qc "wine \"\$PROGRAM\" $1" /dev/null; }
    [[ $(on_console 'puzzles -c 1 --columns größe=clues -o -' </dev/null) == *größe* ]]
    echo old >out.csv
    {
        timeout 30 sh -c 'until [ -s .out.csv.sudoku-tmp ]; do sleep 0.1; done'
        printf '\3'
        sleep 2
    } | on_console 'puzzles -qc 1M --clues 22 -o out.csv' >/dev/null
    [[ $(ls -A) == out.csv && $(<out.csv) == old ]]
    echo "Wine: the console shows non-ASCII text, and Ctrl-C cleans up"
}

for platform; do
    case $platform in
    windows | arm | macos) ("$platform") ;;
    *) echo "error: $platform is not windows, arm or macos" >&2 && exit 2 ;;
    esac
done

#!/usr/bin/env bash
# Fails system calls, and meets mounts, other users and process 1. No old file may be lost.
#
# Usage: test-faults.sh SUDOKU
# Needs root, and Debian's strace, acl and util-linux.
set -euo pipefail

rig=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$rig"' EXIT
trap 'echo "failed at line $LINENO" >&2; cat "$rig/err" >&2' ERR
set -E
chmod 755 "$rig"
sudoku=$rig/sudoku
cp "$1" "$sudoku"
temporary=.out.txt.sudoku-tmp
endless=(puzzles -c 1M --clues 22 -t 1 --format csv -o out.txt)

fresh() {
    cd "$(mktemp -d -p "$rig")"
    chmod 755 .
    echo old >out.txt
}
is_untouched() { [[ $(ls -A) == out.txt && $(<out.txt) == old ]]; }
has_one_grid() { [[ $(stat -c %s out.txt) == 163 ]]; }
faulty() { strace -f -o /dev/null "$@"; }
as_nobody() { setpriv --reuid 65534 --regid 65534 --clear-groups "$@"; }

# refused WORDS COMMAND...
refused() {
    local status=0
    "${@:2}" 2>"$rig/err" || status=$?
    [[ $status == 2 ]] && grep -q "$1" "$rig/err"
}

wait_for() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.01
    done
}
only_child() { tr -d ' ' <"/proc/$1/task/$1/children"; }
inode() { stat -c %i "$1" 2>/dev/null || true; }
is_another_file() { [[ -s $1 && $(inode "$1") != "$2" ]]; }

echo "an error from close keeps the old file"
fresh
refused 'quota' faulty -P "$PWD/$temporary" -e inject=close:error=EDQUOT "$sudoku" -c 1 -o out.txt
is_untouched

echo "without a full flush, a plain one is made; a failed one keeps the old file"
refused 'Input/output' faulty -e inject=fsync:error=EIO "$sudoku" -c 1 -o out.txt --sync
refused 'Input/output' faulty -e inject=fsync:error=EOPNOTSUPP -e inject=fdatasync:error=EIO \
    "$sudoku" -c 1 -o out.txt --sync
is_untouched
faulty -e inject=fsync:error=EOPNOTSUPP "$sudoku" -qc 4 --parts 2 -o run
"$sudoku" verify -q run

echo "a file is flushed before it replaces another, but for grids over grids"
fresh
# flushes ARGUMENTS... says whether a flush comes before the first rename.
flushes() {
    strace -f -o "$rig/calls" -e trace=fsync,rename,renameat,renameat2 "$sudoku" "$@" -q
    grep -E 'fsync|rename' "$rig/calls" | head -n 1 | grep -q fsync
}
refused 'Input/output' faulty -e inject=fsync:error=EIO "$sudoku" -c 1 -o out.txt
is_untouched
flushes -c 1000 -o out.txt
if flushes -c 1000 -o out.txt || flushes puzzles -c 1 -o new.txt; then false; fi
flushes solve new.txt --format text -o out.txt
flushes puzzles -c 1 -o out.txt
flushes -c 1000 -o out.txt
faulty -e inject=fsync,fdatasync:error=EINVAL "$sudoku" puzzles -qc 1 -o out.txt

echo "if the new file cannot follow a backup, the old one comes back"
fresh
"$sudoku" -qc 1 -o out.txt
refused 'Input/output' faulty -e inject=rename,renameat,renameat2:error=EIO:when=3 \
    "$sudoku" convert out.txt -o out.txt
has_one_grid
test "$(ls -A)" = out.txt

echo "splits fill a mount point"
mkdir disk
unshare --mount sh -c 'mount -t tmpfs none disk && "$@" && test -s disk/manifest.json' - \
    "$sudoku" convert -q out.txt --splits train=100% --format csv -o disk

echo "without locks, runs leave each other's files alone"
fresh
strace -f -o /dev/null -e inject=flock:error=ENOSYS "$sudoku" "${endless[@]}" &
wait_for test -s $temporary
first=$(inode $temporary)
faulty -e inject=flock:error=ENOSYS "$sudoku" -qc 1 -o out.txt
has_one_grid
test "$(inode $temporary)" = "$first"
kill "$(only_child $!)"
wait $! || true
test "$(ls -A)" = out.txt

echo "with locks that others do not see, a run neither removes nor publishes another's file"
for ending in signal rename; do
    fresh
    if [[ $ending == signal ]]; then
        strace -f -o /dev/null -e inject=flock:retval=0 "$sudoku" "${endless[@]}" &
    else
        # This one has checked that the file is its own, and stalls before it renames.
        strace -f -o /dev/null -e inject=flock:retval=0 \
            -e inject=rename,renameat,renameat2:delay_enter=3s:when=1 \
            "$sudoku" -c 1 -o out.txt 2>"$rig/err" &
    fi
    early=$!
    wait_for test -s $temporary
    first=$(inode $temporary)
    sleep 0.3
    "$sudoku" "${endless[@]}" &
    late=$!
    wait_for is_another_file $temporary "$first"
    [[ $ending == rename ]] || kill "$(only_child $early)"
    if wait $early; then false; fi
    test -s $temporary
    kill $late
    wait $late || true
    is_untouched
done

echo "access lists are kept, and none is gained"
fresh
chmod 600 out.txt
setfacl -m u:65534:rw out.txt
before=$(getfacl -n out.txt)
"$sudoku" -qc 1 -o out.txt
test "$(getfacl -n out.txt)" = "$before"
setfacl -b out.txt
chmod 640 out.txt
setfacl -d -m u:65534:rw .
before=$(getfacl -n out.txt)
"$sudoku" -qc 1 -o out.txt
test "$(getfacl -n out.txt)" = "$before"

echo "a group that cannot be kept does not pass its rights on"
fresh
chown 65534:0 . out.txt
chmod 664 out.txt
as_nobody "$sudoku" -qc 1 -o out.txt
test "$(stat -c %a:%g out.txt)" = 644:65534

echo "what cannot be replaced is refused before the work"
fresh
chmod 1777 .
chmod 666 out.txt
refused sticky as_nobody "$sudoku" "${endless[@]}"
refused 'mount point' unshare --mount sh -c 'mount --bind out.txt out.txt && exec "$@"' - \
    "$sudoku" "${endless[@]}"
is_untouched

echo "another user's leftover blocks nothing"
rm out.txt
for mode in 600 666; do
    install -m $mode /dev/null $temporary
    as_nobody "$sudoku" -qc 1 -o out.txt
    has_one_grid
done

echo "process 1 cleans up and exits on SIGTERM"
fresh
unshare --pid --fork "$sudoku" "${endless[@]}" &
wait_for test -s $temporary
kill "$(only_child $!)"
status=0
wait $! || status=$?
test $status = 143
is_untouched

echo "a signal while the manifest is written leaves no temporary file"
fresh
strace -f -o /dev/null -e inject=fsync:delay_enter=2s:when=1 "$sudoku" -c 4 --parts 2 -o . &
wait_for compgen -G '.manifest*' >/dev/null
kill "$(only_child $!)"
wait $! || true
wait_for is_untouched

#!/usr/bin/env bash
# Tests slurm-submit.sh on a real one-node Slurm: kills a task in the middle of its part,
# requeues it, and compares the folder with a single run. Then submits more parts than an array
# can have, twice while they are queued.
#
# Usage: test-slurm.sh SUDOKU
# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail

# The daemons get a network of their own that has nothing but loopback.
if [[ -z ${SUDOKU_TEST_IS_ISOLATED-} ]]; then
    SUDOKU_TEST_IS_ISOLATED=1 exec unshare --net --uts "$0" "$@"
fi
hostname localhost
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # Without a second address, Slurm resolves no name at all.

SUDOKU=$(realpath "$1")
submit=$(realpath "$(dirname "$0")/slurm-submit.sh")
rig=$(mktemp -d)
export SUDOKU SLURM_CONF=$rig/slurm.conf
daemons=()

finish() {
    local status=$?
    ((status == 0)) || tail -n 20 "$rig"/*.log "$rig"/*.out >&2 || true
    timeout 10 scancel --partition all 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$rig"
}
trap finish EXIT

wait_for() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "timed out: $*" >&2 && exit 1; }
        sleep 0.02
    done
}
is_idle() { [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]; }
has_state() { [[ $(squeue --noheader --states all --jobs "$1" --format %T) =~ ^($2)$ ]]; }

chmod 755 "$rig"
cd "$rig"
mkdir state spool
cat >slurm.conf <<END
ClusterName=sudoku
SlurmctldHost=localhost(127.0.0.1)
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=2048
MaxArraySize=4
PartitionName=all Nodes=ALL Default=YES
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ProctrackType=proctrack/linuxproc
AuthInfo=socket=$rig/munge.socket,cred_expire=5
MailProg=/bin/true
StateSaveLocation=$rig/state
SlurmdSpoolDir=$rig/spool
SlurmctldPidFile=$rig/slurmctld.pid
SlurmdPidFile=$rig/slurmd.pid
END
mungekey --create --keyfile munge.key
munged --foreground --origin 127.0.0.1 --socket "$rig/munge.socket" --key-file "$rig/munge.key" \
    --pid-file "$rig/munge.pid" --seed-file "$rig/munge.seed" 2>munged.log &
daemons+=($!)
wait_for test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
wait_for is_idle

# The odd names show that arguments reach the tasks as they were typed.
folder="a \$set; of parts"
request=(puzzles -c 6000 --clues 22 --seed 7 --columns "\$(id) 'x'=index,puzzle,solution")
ids=$("$submit" 3 2 "$folder" "${request[@]}")
read -r array verify <<<"$ids"

unfinished=$folder/.part-00001.csv.sudoku-tmp
wait_for test -s "$unfinished"
# No job may start until the requeue, or the verify job could run before it.
scontrol update PartitionName=all State=DOWN
task=$(squeue --noheader --jobs "${array}_1" --format %A)
scontrol listpids "$task" | awk 'NR > 1 { print $1 }' | xargs kill -KILL
wait_for has_state "${array}_1" 'FAILED|CANCELLED'
test -s "$unfinished"
test ! -e "$folder/part-00001.csv"
scontrol requeue "${array}_1"
scontrol update PartitionName=all State=UP

wait_for has_state "$verify" 'COMPLETED|FAILED'
has_state "$verify" COMPLETED
grep '^6000 records .* no faults$' "slurm-$verify.out"
diff <(LC_ALL=C ls -A "$folder") <(printf '%s\n' .checksums manifest.json part-0000{1,2,3}.csv)
"$SUDOKU" "${request[@]}" --quiet --output single.csv
awk 'NR == 1 || FNR > 1' "$folder"/part-*.csv | cmp - single.csv
echo "Slurm: a killed and requeued task gave the records of a single run"

scontrol update PartitionName=all State=DOWN
jobs_before=$(squeue --noheader --states all | wc -l)
if "$submit" 3 2 "$folder" -c 30 2>refusal.log; then exit 1; fi
grep -q 'holds another run' refusal.log
test "$(squeue --noheader --states all | wc -l)" = "$jobs_before"

read -r array _ < <("$submit" --at-once 1 --verify-memory 64M 7 1 many -c 700 2>first.log)
read -r _ verify < <("$submit" 7 1 many -c 700 2>second.log)
cmp first.log second.log
grep -q 'seed [0-9]' first.log
[[ $(scontrol show job "$array") == *ArrayTaskId=1-3%1\ * ]]
[[ $(scontrol show job "$verify") == *MinMemoryNode=1G* ]]
scancel "$array"
scontrol update PartitionName=all State=UP
wait_for has_state "$verify" 'COMPLETED|FAILED'
grep '^700 records .* no faults$' "slurm-$verify.out"
echo "Slurm: three tasks made seven parts from one seed, and another run was refused"

read -r _ verify < <("$submit" 3 1 splits puzzles --splits train=50,test=2 --seed 7)
wait_for has_state "$verify" 'COMPLETED|FAILED'
grep '^52 records .* no faults$' "slurm-$verify.out"
"$SUDOKU" puzzles --splits train=50,test=2 --seed 7 --parts 3 --quiet --output local
diff --recursive splits local
echo "Slurm: three tasks made the same splits as one process"

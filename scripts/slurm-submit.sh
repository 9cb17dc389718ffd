#!/usr/bin/env bash
# Submits a run as a Slurm job array: one task for each part, then a job that verifies them.
set -euo pipefail

usage() {
    cat >&2 <<'END'
Usage: slurm-submit.sh PARTS CPUS FOLDER SUDOKU_ARGUMENTS...
  e.g. slurm-submit.sh 100 16 /shared/set puzzles -c 1e9 --seed 1 --format parquet

Prints the ids of the array and of the verify job. Submit again to fill in missing parts.
SUDOKU names the program. Choose partition, account and time with Slurm's SBATCH_* variables.
END
    exit 2
}

# Slurm runs this same file for each task, so the arguments never pass through a shell.
case "${1-}" in
--task)
    shift
    exec "$@" --part "$SLURM_ARRAY_TASK_ID" --threads "$SLURM_CPUS_PER_TASK"
    ;;
--verify)
    exec "$2" verify --threads "$SLURM_CPUS_PER_TASK" "$3"
    ;;
esac

[[ $# -ge 4 && $1 =~ ^[1-9][0-9]*$ && $2 =~ ^[1-9][0-9]*$ ]] || usage
parts=$1 cpus=$2 folder=$(realpath -m -- "$3")
shift 3
sudoku=$(command -v "${SUDOKU:-sudoku}") || {
    echo "error: ${SUDOKU:-sudoku} not found; install it, or set SUDOKU" >&2
    exit 2
}
sudoku=$(realpath -- "$sudoku")

# The tasks start apart from each other, so they need one seed from here.
has_seed=false
for argument; do
    [[ $argument == --seed || $argument == --seed=* ]] && has_seed=true
done
if ! $has_seed && [[ ! -e $folder/manifest.json ]]; then
    seed=$(($(od -An -N4 -tu4 /dev/urandom)))
    echo "seed $seed" >&2
    set -- "$@" --seed "$seed"
fi

submit() {
    local id
    id=$(sbatch --parsable --cpus-per-task "$cpus" "$@") || exit 2
    echo "${id%%;*}"
}

array=$(submit --job-name sudoku --array "1-$parts" --requeue \
    "$0" --task "$sudoku" "$@" --parts "$parts" --output "$folder")
# After any ending, so that a failed task shows as a missing part and leaves nothing queued.
verify=$(submit --job-name sudoku-verify --dependency "afterany:$array" \
    "$0" --verify "$sudoku" "$folder")
echo "$array $verify"

#!/usr/bin/env bash
# Submits a run as a Slurm job array that makes its parts, then a job that verifies them.
set -euo pipefail

usage() {
    cat >&2 <<'END'
Usage: slurm-submit.sh [OPTIONS] PARTS CPUS FOLDER SUDOKU_ARGUMENTS...
  e.g. slurm-submit.sh 100 16 /shared/set puzzles -c 1e9 --seed 1 --format parquet

  --at-once N           run at most N tasks at a time
  --verify-memory SIZE  the memory of the verify job, such as 512M or 8G [default: 1G]

Prints the ids of the array and of the verify job. Submit again to fill in missing parts.
SUDOKU names the program. Choose partition, account and time with Slurm's SBATCH_* variables.
END
    exit 2
}

is_count() { [[ $1 =~ ^[1-9][0-9]*$ ]]; }

# Slurm runs this same file for each task, so the arguments never pass through a shell.
at_once='' memory=1G
while (($#)); do
    case $1 in
    --task)
        parts=$2 tasks=$3
        shift 3
        for ((part = SLURM_ARRAY_TASK_ID; part <= parts; part += tasks)); do
            "$@" --part "$part" --threads "$SLURM_CPUS_PER_TASK"
        done
        exit
        ;;
    --verify) exec "$2" verify --threads "$SLURM_CPUS_PER_TASK" --memory "$3" "$4" ;;
    --at-once) is_count "${2-}" || usage; at_once=%$2 ;;
    --verify-memory) [[ ${2-} =~ ^[1-9][0-9]*[MGT]$ ]] || usage; memory=$2 ;;
    *) break ;;
    esac
    shift 2
done

{ (($# >= 4)) && is_count "$1" && is_count "$2"; } || usage
parts=$1 cpus=$2 folder=$(realpath -m -- "$3")
shift 3
sudoku=$(command -v "${SUDOKU:-sudoku}") || {
    echo "error: ${SUDOKU:-sudoku} not found; install it, or set SUDOKU" >&2
    exit 2
}
sudoku=$(realpath -- "$sudoku")

# The manifest fixes the seed for all tasks and later submissions, or shows another run.
[[ -e $folder/manifest.json ]] && is_new=false || is_new=true
set -- "$sudoku" "$@" --parts "$parts" --output "$folder"
"$@" --prepare

# A task's number must be below MaxArraySize. If there are more parts, each task makes several.
config=$(scontrol show config 2>/dev/null || true)
tasks=$parts most=1000
[[ $config =~ MaxArraySize\ *=\ *([0-9]+) ]] && most=$((BASH_REMATCH[1] - 1))
[[ $config =~ max_array_tasks=([0-9]+) ]] && ((BASH_REMATCH[1] < most)) && most=${BASH_REMATCH[1]}
((tasks <= most)) || tasks=$most

submit() {
    local id
    id=$(env -u SBATCH_ARRAY_INX sbatch --parsable --cpus-per-task "$cpus" "$@") || return
    echo "${id%%;*}"
}

array=$(submit --job-name sudoku --array "1-$tasks$at_once" --requeue \
    "$0" --task "$parts" "$tasks" "$@") || {
    # Nothing was started, so the folder is free for another request.
    if $is_new; then rm -f -- "$folder/manifest.json"; fi
    exit 2
}

# After any ending, so that a failed task shows as a missing part and leaves nothing queued.
verify_job=(--job-name sudoku-verify --dependency "afterany:$array"
    "$0" --verify "$sudoku" "$memory" "$folder")
verify=$(submit --mem "$memory" "${verify_job[@]}") || {
    echo "warning: the verify job cannot have $memory here, so it asks for no memory" >&2
    verify=$(submit "${verify_job[@]}")
}
echo "$array $verify"

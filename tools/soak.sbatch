#!/usr/bin/env bash
# A soak as a Slurm job array: each task writes DIR/JOB-TASK, and `jvmti-fuzz merge` joins them.
#
#   sbatch --array=0-15 --time=8:10:00 tools/soak.sbatch DIR TARGET --duration 8h --jdk HOME...
#
# jvmti-fuzz must be on PATH, and DIR on a file system that all nodes share.
#SBATCH --job-name=jvmti-fuzz
#SBATCH --cpus-per-task=2
#SBATCH --mem=1G
#SBATCH --signal=B:TERM@60
set -euo pipefail

if [ $# -lt 2 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "Usage: sbatch --array=0-N soak.sbatch DIR TARGET [OPTION of run]..." >&2
    exit 2
fi
folder=$1/$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID
shift

# By exec, the signal before the time limit reaches the run, which then ends with its report. A task
# that is requeued carries its folder on.
exec jvmti-fuzz run "$@" --out "$folder" --shard "$SLURM_ARRAY_TASK_ID/$((SLURM_ARRAY_TASK_MAX + 1))"

#!/usr/bin/env bash
# A tournament as a Slurm array job, a shard for each task. See docs/clusters.md.
#
#   sbatch deploy/slurm.sh results/run "new/kado gtp" "old/kado gtp" --nodes 20000 --games 8000
#   kado report results/run
#
# The first argument is a folder that every node can write; the rest go to `kado match`.
# KADO names the program. SHARDS is the size of the split, when only some tasks are sent again.
#
#SBATCH --job-name=kado
#SBATCH --array=1-8
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --output=kado-%A-%a.log
#SBATCH --open-mode=append
set -euo pipefail

folder=${1:?the first argument is the folder for results}
shift
shard=${SLURM_ARRAY_TASK_ID:?send this script with sbatch}

exec "${KADO:-kado}" match "$@" \
    --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    --out "$folder/shard-$shard" \
    --concurrency "${SLURM_CPUS_PER_TASK:-1}"

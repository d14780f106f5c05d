#!/bin/bash
# Builds a coreset on several nodes, in as many turns as the time limit makes necessary.
#
#   sbatch [SBATCH OPTIONS] slurm/build.sbatch INPUT... --size 4000 -o DIR
#
# The arguments are those of `wcoreset build`. All nodes must see INPUT and DIR's parent.
#
#SBATCH --job-name=wcoreset-build
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=4
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

program=${WCORESET:-$(command -v wcoreset || echo "$SLURM_SUBMIT_DIR/build/wcoreset")}

# SLURM_RESTART_COUNT may be inherited from the job that submitted this one, and the user's SQUEUE_*
# variables can hide a job from squeue.
job_has() { [[ $(scontrol --oneliner show job "$SLURM_JOB_ID") == *" $1 "* ]]; }

# Repeated in a later turn, --restart would discard the work of the turns before.
arguments=()
for argument; do
  if [[ $argument != --restart ]] || job_has Restarts=0; then arguments+=("$argument"); fi
done

messages=$(mktemp)
trap 'rm -f "$messages"' EXIT
trap : TERM # keep the job alive while the ranks save their checkpoint

# srun does not inherit --cpus-per-task from the job, but does inherit its --export. Where a site
# kills the other ranks once one exits with 75, that status would be lost; --wait ends them instead.
{
  srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" --export=ALL \
    --kill-on-bad-exit=0 --wait=60 "$program" build "${arguments[@]}" 2>&1 >&3 |
    (trap '' TERM && tee "$messages" >&2)
  status=${PIPESTATUS[0]}
} 3>&1

# Each run reads the input again, so requeuing would repeat this indefinitely.
if grep -q 'stopped while reading' "$messages" && ! job_has Restarts=0; then
  echo "build.sbatch: not requeued: the job stopped before it had read the input; raise --time" >&2
  exit "$status"
fi

# 75 means that a signal stopped it, and it can resume. If the job is no longer running, the signal
# came from scancel, which must be final, or from a pre-emption, which Slurm requeues by itself.
if [[ $status == 75 ]] && job_has JobState=RUNNING; then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"

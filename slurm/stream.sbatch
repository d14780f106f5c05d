#!/bin/bash
# Selects a coreset in one pass over a file, a FIFO or the output of a command.
#
#   sbatch [SBATCH OPTIONS] slurm/stream.sbatch INPUT --size 4000 -o DIR
#   sbatch [SBATCH OPTIONS] slurm/stream.sbatch --size 4000 -o DIR -- GENERATOR [ARGUMENT...]
#
# The arguments before -- are those of `wcoreset stream`. Shortly before the time limit the job
# writes a last snapshot and exits with 75; another job can add new records with --resume.
#
#SBATCH --job-name=wcoreset-stream
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@300
#SBATCH --no-requeue
#SBATCH --open-mode=append
set -u

program=${WCORESET:-$(command -v wcoreset || echo "$SLURM_SUBMIT_DIR/build/wcoreset")}

# Options on the command line, or an administrator, can overrule --no-requeue. The variable alone
# may be inherited from the job that submitted this one.
if [[ ${SLURM_RESTART_COUNT:-0} -gt 0 &&
  $(scontrol --oneliner show job "$SLURM_JOB_ID") != *" Restarts=0 "* ]]; then
  echo "stream.sbatch: a requeued job would read the same records again;" \
    "submit a new job with --resume and new records" >&2
  exit 2
fi

arguments=()
while [[ $# -gt 0 && $1 != -- ]]; do
  arguments+=("$1")
  shift
done
generator=("${@:2}")

# To the ingest, a generator that was cut short would look like one that finished, and half a
# line like an instance. Ending its output with a bad record rules out both.
generate() {
  trap : TERM
  "${generator[@]}" && return
  local status=$? broken_pipe=141
  ((status == broken_pipe)) || echo "stream.sbatch: the generator failed with status $status" >&2
  echo " generator-failed"
  return 2
}

# srun does not inherit --cpus-per-task from the job, but does inherit its --export. Where a site
# kills the other ranks once one exits with 75, that status would be lost; --wait ends them instead.
# Only rank 0 reads the standard input.
ingest() {
  srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" --export=ALL \
    --kill-on-bad-exit=0 --wait=60 --input=0 "$program" stream "${arguments[@]}"
}

trap : TERM # keep the job alive while the ranks write their last snapshot
if [[ ${#generator[@]} == 0 ]]; then
  ingest
else
  # Unlike a pipeline, this does not wait for an idle generator once the ingest has stopped.
  exec < <(generate)
  ingest || exit
  exec </dev/null
  wait $!
fi

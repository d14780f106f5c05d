# Sourced by the other scripts: installs what is missing, and builds.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(
  g++ cmake ninja-build openmpi-bin libopenmpi-dev libboost-mpi-dev libboost-serialization-dev
  libcereal-dev libcli11-dev libeigen3-dev libfast-float-dev libfmt-dev libhwy-dev
  libxxhash-dev libzip-dev nlohmann-json3-dev zlib1g-dev
)
test_packages=(libgtest-dev libgmock-dev libgudhi-dev chromium fonts-dejavu-core)
# The tests of Slurm and of hosts run only as root, so no other user gets these services installed.
((EUID != 0)) || test_packages+=(iproute2 munge slurm-client slurmctld slurmd)
# shellcheck disable=SC2034 # for the scripts that source this one
lint_packages=(clang-format-19 clang-tidy-19 shellcheck)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# build_program PRESET [TARGET...]
build_program() {
  install_packages "${build_packages[@]}"
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build --preset "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}
}

# Puts a Python environment with the packages of a requirements file on the PATH.
use_python() {
  install_packages python3-dev python3-venv
  [[ -x build/venv/bin/pip ]] || /usr/bin/python3 -m venv build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement "$1"
  PATH=$PWD/build/venv/bin:$PATH
}

# Lets mpirun start on this machine alone: as root, without ssh and without opening a port to others.
use_local_mpi() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated
  export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
  export OMPI_MCA_mpi_yield_when_idle=1
}

#!/usr/bin/env bash
# Installs conda-forge's HDF5, whose libhdf5_tools exports the io timer: a serial and an MPICH build.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install jq # ci/checks/hdf5.sh reads results with it.
conda_install "$TICKPROOF_PREFIX/hdf5-2.2" 'hdf5=2.2.0=nompi*'
conda_install "$TICKPROOF_PREFIX/hdf5-2.2-mpich" 'hdf5=2.2.0=mpi_mpich*'

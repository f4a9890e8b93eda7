#!/usr/bin/env bash
# Holds the timer suites against real HDF5, as libraries and as source, and MPICH. Needs ci/libraries/hdf5.sh.
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

# A serial build has no MPI clock to put through the circumstances.
all_judged='all(.verdict != "inconclusive" and (.verdict != "skipped" or (.reason | contains("has_mpi_clock"))))'
used_real_mpi='any(.verdict == "pass" and .observations.real_mpi == true)'

run_expecting 0 --impl hdf5-2.2-mpich
results_show "every case to be judged" "$all_judged"
results_show "a case on the real MPI clock" "$used_real_mpi"

run_expecting 1 --impl hdf5-2.2-mpich --no-baseline _close_for_writing
results_show "a negative close time on the system clock, and the right one on the MPI clock" \
    'map([.verdict, .observations.total]) == [["fail", -1], ["pass", 2]]'

run_expecting 0 --impl hdf5-2.2
results_show "every case to be judged" "$all_judged"
results_show "the MPI clock to be refused" 'any(.verdict == "unsupported")'

run_expecting 1 --impl hdf5-2.2 --no-baseline
results_show "findings on the close time alone" 'all(.verdict != "fail" or .covers == ["IOT-2"])'
results_show "a negative close time" \
    'any(.id == "io-timer::derived::system_close_for_writing" and .observations.total == -1)'

run_expecting 0 --impl examples/pio-timer-source/pio-timer-source.toml
results_show "every case to be judged" "$all_judged"

# The manifest is the one that the page shows for HDF5's own tree, and lies in such a tree.
mkdir "$work/hdf5"
ln -s "$TICKPROOF_PREFIX"/hdf5-source/{src,tools} "$work/hdf5"
sed -n '/^# tickproof.toml, at the top/,/^source_flags/p' docs/apis/timers.md >"$work/hdf5/tickproof.toml"
run_expecting 0 --impl "$work/hdf5/tickproof.toml" --baseline implementations/hdf5/hdf5-2.2.baseline.toml
results_show "every case to be judged" "$all_judged"
results_show "the negative close time in the source too" 'map(select(.verdict == "known-failure")) | length == 5'

# The same source under the names that HDF5 1.8 had.
sed -i 's/^source_flags = \[/&"-Dio_time_set=set_time", "-Dio_time_get=get_time", /' "$work/hdf5/tickproof.toml"
run_expecting 2 --impl "$work/hdf5/tickproof.toml"
sed -n '/\[rename\]/,$p' "$work/log" >>"$work/hdf5/tickproof.toml"
run_expecting 0 --impl "$work/hdf5/tickproof.toml" ::object::

"$TICKPROOF" export "$work/reference" >/dev/null
for api in pio-timer io-timer; do
    UCX_TLS=self,sm FI_PROVIDER=tcp FI_TCP_IFACE=lo run_expecting 0 --api "$api" real_clock::mpi \
        --lib "$work/reference/lib/libtickproof_${api//-/_}.so" --lib "$TICKPROOF_PREFIX/hdf5-2.2-mpich/lib/libmpi.so.12"
    results_show "the reference to pass on the real MPI clock" "$used_real_mpi"
done

serial="$TICKPROOF_PREFIX/hdf5-2.2/lib"
"${CC:-cc}" -std=gnu11 -Wall -Wextra -Werror -shared -fPIC -Iinclude/io-timer implementations/hdf5/pio14.c \
    -L"$serial" -lhdf5_tools -Wl,-rpath,"$serial" -o "$work/libpio14.so"
run_expecting 2 --api pio-timer --lib "$work/libpio14.so"
grep -q "14-timer pio_timer" "$work/log" || fail "the 14-timer generation was not named"

"${CC:-cc}" -std=gnu11 -Wall -Wextra -Werror -shared -fPIC implementations/hdf5/pio6.c -o "$work/libpio6.so"
run_expecting 2 --api pio-timer --lib "$work/libpio6.so"
grep -q "early pio_timer" "$work/log" || fail "the earliest generation was not named"

#!/bin/bash
# A small /dev/shm, a full disk and a killed rank, in namespaces of this test's own.
if [ "${1-}" != inside ]; then
    private=(unshare --map-root-user --mount --ipc)
    "${private[@]}" mount -t tmpfs probe /dev/shm || {
        echo "SKIP: this user may not mount a tmpfs in a private namespace"
        exit 77
    }
    exec "${private[@]}" bash "$0" inside
fi
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

# Open MPI takes the namespace's root for the machine's.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
program=test/faults/strain
disk=$scratch/disk
mkdir "$disk"
mount -t tmpfs -o size=64m shm /dev/shm
mount -t tmpfs -o size=4m disk "$disk"
trap 'umount "$disk"; rm -rf "$scratch"' EXIT

nothing_shared_is_left() {
    local left
    # LLVM's OpenMP runtime and MPICH 5 leave files of their own when a process aborts.
    left=$(ls -A -I '__KMP_REGISTERED_LIB_*' -I 'mpich_shm_*' /dev/shm && tail -n +2 /proc/sysvipc/shm)
    [ -z "$left" ] || fail "left behind: $left"
}

# Arrays of 144 MB are still shared.
run 2 $program 3000
expect wrong 0
expect bytes_mpi 0
nothing_shared_is_left

formats=(npy)
if grep -q HAVE_HDF5=1 Makefile; then
    formats+=(h5)
fi
for format in "${formats[@]}"; do
    file=$disk/matrix.$format
    echo "the old contents" >"$file"
    refused "matrix.$format.*No space left" 2 $program 1000 "$file"
    [ "$(cat "$file")" = "the old contents" ] || fail "the old $format file has changed"
    rm "$file"
    [ -z "$(ls -A "$disk")" ] || fail "left on the disk: $(ls -A "$disk")"
done

# A series keeps the records that fitted, and goes on once there is room.
series=$disk/series.nc
records_in_series() {
    "${PYTHON:-/usr/bin/python3}" "$srcdir/test/programs/series.py" "$series"
}
head -c 1M /dev/zero >"$disk/ballast"
refused 'series.nc.*No space left' 2 test/programs/records "$series" 400 0 9
returned=$(grep -c '^record ' "$scratch/refusal")
[ "$(records_in_series)" = "$returned" ] || fail "not all $returned records are there"
rm "$disk/ballast"
run 1 test/programs/records "$series" 400 "$returned" "$returned" "$returned"
[ "$(records_in_series)" = $((returned + 1)) ] || fail "the series has not gone on"

is_running() {
    grep -qs '^State:.[^Z]' "/proc/$1/status"
}

for transport in direct mpi; do
    HPFRT_TRANSPORT=$transport refused '[Kk]illed\|signal 9' 2 $program 100 die
    mapfile -t processes < <(sed -n 's/^process = //p' "$scratch/refusal")
    [ ${#processes[@]} -gt 0 ] || fail "no rank got as far as the exchange"
    for process in "${processes[@]}"; do
        for _ in {1..50}; do
            is_running "$process" || continue 2
            sleep 0.1
        done
        fail "process $process outlives the job"
    done
    nothing_shared_is_left
done

#!/bin/bash
# Ensembles, ulimit -v, fork, the BLAS, containers and a cgroup's limit.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"
program=test/faults/cluster

run 2 $program fork
expect child_keeps_its_values "1 1"
expect parent_keeps_its_values "1 1"

run 3 $program all-to-all
expect right "1 1 1"
expect mpi_mib "0 0 0"
expect maps_little_else "1 1 1"
expect dumps_only_its_own "1 1 1"

# Rank 0 has room for the buffers of MPI, but not for its peers' arrays. The others still share.
HPFRT_REPORT=text:$scratch/report run 3 $program all-to-all 60
expect status "0 0 0"
expect right "1 1 1"
expect mpi_mib "12 6 6"
tr -s '\n ' ' ' <"$scratch/report" | grep -q "Rank 0 used MPI.*ulimit -v" || fail "no word of ulimit"

(
    unset OMP_NUM_THREADS
    processors=$(nproc)
    share=$((processors < 2 ? 1 : processors / 2))
    run 2 $program ensemble
    expect node_rank "0 1"
    expect threads "$share $share"
    expect threads_lost "0 0"
)
OMP_NUM_THREADS=3 run 2 $program ensemble
expect threads "3 3"
launcher_variables=(-u MPI_LOCALRANKID -u OMPI_COMM_WORLD_LOCAL_RANK)
run 3 env "${launcher_variables[@]}" SLURM_LOCALID=2 SLURM_NODEID=2 \
    'SLURM_STEP_TASKS_PER_NODE=2(x2),3' $program ensemble
expect node_rank "2 2 2"
run 2 env "${launcher_variables[@]}" -u SLURM_LOCALID $program ensemble
expect node_rank "0 1"

if [ -f lib/device/image.c ]; then
    mock=$srcdir/test/device/mock_driver.c
    {
        echo "#include \"$mock\""
        grep -o '\bcu[A-Z][A-Za-z0-9_]*' "$srcdir/lib/device/driver.h" | sort -u | while read -r call; do
            grep -qw "$call" "$mock" || echo "ANSWER($call, NOT_SUPPORTED)"
        done
    } | "${MPICC:-mpicc.mpich}" -shared -fPIC -Wl,--as-needed -o "$scratch/libcuda.so.1" -x c -
    with_gpus=(env MOCK_GPUS=3 "LD_LIBRARY_PATH=$scratch:${LD_LIBRARY_PATH-}")
    run 4 "${with_gpus[@]}" $program ensemble
    expect gpu "0 1 2 0"
    run 3 "${with_gpus[@]}" $program ensemble 1
    expect gpu "1 2 -1"
fi

if grep -qaP '\0libopenblas\.so\.0\0' $program; then
    # mock_blas FLAGS...
    mock_blas() {
        "${MPICC:-mpicc.mpich}" -shared -fPIC -fopenmp "$@" -o "$scratch/libopenblas.so.0" \
            "$srcdir/test/faults/mock_blas.c"
        run 1 env OMP_NUM_THREADS=3 "LD_LIBRARY_PATH=$scratch:${LD_LIBRARY_PATH-}" $program matmul
    }
    mock_blas
    expect blas_threads 3
    expect threads_lost 0
    mock_blas -DINCOMPLETE
    result error | grep -q "cannot load the CBLAS.*cblas_sgemv" || fail "no word of the CBLAS"
fi

private=(unshare --map-root-user)
if ! "${private[@]}" --mount --net mount -t tmpfs probe /sys/fs/cgroup; then
    echo "This user may not make namespaces, so containers and cgroups are left out."
    exit 0
fi

# A cgroup of 200 MiB with 100 taken, imitated in a mount namespace of this test's own.
# shellcheck disable=SC2016
limited='mount -t tmpfs mock /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir memory &&
    echo 209715200 | tee memory.max >memory/memory.limit_in_bytes &&
    echo 104857600 | tee memory.current >memory/memory.usage_in_bytes &&
    echo 0 >memory.swap.max && cp memory.max memory/memory.memsw.limit_in_bytes &&
    cp memory.current memory/memory.memsw.usage_in_bytes && cd "$OLDPWD" && exec "$@"'
run 1 "${private[@]}" --mount sh -c "$limited" sh $program allocate 20
expect refused 0
run 1 "${private[@]}" --mount sh -c "$limited" sh $program allocate 150
expect refused 1
result error | grep -q "cgroup has 100 MiB free of 200" || fail "the error does not name the limit"

# MPI itself must be told to do without /proc between user namespaces.
if ! "${launcher[@]}" --version | grep -q HYDRA; then
    exit 0
fi
export UCX_TLS=sysv,self
if ! "${launcher[@]}" -n 2 "${private[@]}" --net env HPFRT_TRANSPORT=mpi $program all-to-all; then
    echo "This MPI does not run with a namespace for each rank."
    exit 0
fi
run 3 "${private[@]}" $program all-to-all
expect right "1 1 1"
expect mpi_mib "0 0 0"

# With a network of its own too, the last rank is cut off, and only its pairs use MPI.
HPFRT_REPORT=text:$scratch/report run 2 "${private[@]}" $program all-to-all \
    : -n 1 "${private[@]}" --net $program all-to-all
expect right "1 1 1"
expect mpi_mib "6 6 12"
tr -s '\n ' ' ' <"$scratch/report" | grep -q "used MPI.*local socket" || fail "no word of isolation"

#!/bin/bash
# One kernel source under every expansion of the nest, linked into one program. The offloading
# expansions run on the host here, and CUDA is compiled and linked where configure found nvcc.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

here=$srcdir/test/programs/nests
read -ra cc <<<"$MPICC"
flags=(-std=c11 -O1 -Wall -Wextra -Wconversion -Wshadow -Werror -I"$srcdir/include" -I"$here")
link=(-fopenmp)
export ACC_DEVICE_TYPE=host
hosted=()
compilers=()

variant() {
    "${cc[@]}" "${flags[@]}" -DHPF_NEST_SUFFIX="_$1" "${@:2}" -c "$here/kernels.c" -o "$scratch/$1.o" &
    compilers+=($!)
    hosted+=("$1")
}

variant serial -DHPF_NEST_SERIAL
variant openmp -fopenmp -Wno-pass-failed
variant own -DHPF_NEST_HEADER='"backwards.h"'
if "${cc[@]}" -fopenacc -foffload=disable -E -x c /dev/null >/dev/null 2>&1; then
    variant target -fopenmp -foffload=disable -DHPF_NEST_OPENMP_TARGET
    variant openacc -fopenacc -foffload=disable -DHPF_NEST_OPENACC
    link+=(-fopenacc -foffload=disable)
fi
first_fastest=("${hosted[@]}")
variant last -DHPF_NEST_LAST_FASTEST
list=$(printf 'X(%s) ' "${hosted[@]}")
if [ -n "$NVCC" ]; then
    read -ra nvcc <<<"$NVCC $NVCCFLAGS"
    read -ra runtime <<<"$CUDA_RUNTIME"
    "${nvcc[@]}" -x cu --extended-lambda --fmad=false -Werror all-warnings -I"$srcdir/include" \
        -DHPF_NEST_SUFFIX=_cuda -c "$here/kernels.c" -o "$scratch/cuda.o" &
    compilers+=($!)
    list+='X(cuda)'
    link+=("${runtime[@]}")
fi
for compiler in "${compilers[@]}"; do
    wait "$compiler" || fail "an expansion does not compile"
done
./libtool --silent --tag=CC --mode=link "${cc[@]}" "${flags[@]}" -no-install -DVARIANTS="$list" \
    "$here/main.c" "$scratch"/*.o libhpfrt.la "${link[@]}" -lm -o "$scratch/nests"

# 19 * 4 * 8 points with a mean of 485; the root of 859; 1 - 4; 10!; 55 * 3 * 6 * 10.
answer='294880 294880 29.3087 -3 3628800 9900'
run 2 "$scratch/nests" "${first_fastest[@]}" --last last
for name in "${hosted[@]}"; do
    expect "$name" "$answer"
done
HPFRT_REPRODUCIBLE=1 run 1 "$scratch/nests" openmp own
expect openmp "$answer"
expect own "$answer"
ulimit -c 0
refused 'lacks unit stride' 1 "$scratch/nests" --last serial
refused 'holds HPF_INT64, of 8 bytes, but is taken as double' 1 "$scratch/nests" --wrong-field
refused "reduction 'product' is int64_t, but the loop" 1 "$scratch/nests" --wrong-partial

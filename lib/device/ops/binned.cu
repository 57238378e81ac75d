/* Reproducible sums, with the host's bits. The two parts of complex numbers take a launch each. */
#include "device/ops/reduce.cuh"
#include "hpfrt/binned_cuda.h"
#include "kernel/binned_round.h"

struct binner {
    using state = hpfi::binned;
    const hpfi_reduce_args &task;
    hpfi::slices sum = {};

    __device__ binner(const hpfi_reduce_args &task) : task(task)
    {
    }

    __device__ bool is_single() const
    {
        return task.how.type == HPF_FLOAT || task.how.type == HPF_FLOAT_COMPLEX;
    }

    template <class R> __device__ void load_parts(const cell_run &cells, double part[]) const
    {
        if (task.how.size == sizeof(R)) {
            R term[HPFI_RUN_CELLS];
            cells.load_terms(term);
#pragma unroll
            for (int k = 0; k < HPFI_RUN_CELLS; k++)
                part[k] = term[k];
            return;
        }
#pragma unroll
        for (int k = 0; k < HPFI_RUN_CELLS; k++) {
            const auto cell = [&](int arg) {
                return k < cells.count ? load_cell<pair<R>>(0, cells.at(arg) + k * cells.step(arg))
                                       : pair<R>{};
            };
            const pair<R> term = task.at[HPFI_ARG_SECOND]
                                     ? conjugate_times(cell(HPFI_ARG_SOURCE), cell(HPFI_ARG_SECOND))
                                     : cell(HPFI_ARG_SOURCE);
            part[k] = task.part ? term.im : term.re;
        }
    }

    __device__ void take(const cell_run &cells)
    {
        double part[HPFI_RUN_CELLS];

        if (is_single())
            load_parts<float>(cells, part);
        else
            load_parts<double>(cells, part);
        const unsigned chosen = cells.chosen();
#pragma unroll
        for (int k = 0; k < HPFI_RUN_CELLS; k++)
            hpfi::add(sum, chosen >> k & 1 ? part[k] : 0);
    }

    __device__ state taken() const
    {
        state wide = {};

        hpfi::merge(wide, sum);
        return wide;
    }

    __device__ void merge(state &earlier, const state &later) const
    {
        hpfi::merge(earlier, later);
    }

    __device__ state load(const char *at) const
    {
        return reinterpret_cast<const state *>(at)[task.part];
    }

    __device__ void store(char *at, const state &total) const
    {
        reinterpret_cast<state *>(at)[task.part] = total;
    }

    __device__ void finish(char *at, const state &total) const
    {
        if (is_single())
            reinterpret_cast<float *>(at)[task.part] =
                hpfi_bins_to_float(total.bin, total.lowest, total.specials);
        else
            reinterpret_cast<double *>(at)[task.part] =
                hpfi_bins_to_double(total.bin, total.lowest, total.specials);
    }
};

REDUCTION(hpfi_reduce_binned, 4, binner)

#include "src/remap/baselines.h"

#include <fftw3-mpi.h>

typedef struct {
    baseline base;
    fftw_plan plan;
} planned;

static void run_fftw(void *state)
{
    fftw_execute(((planned *)state)->plan);
}

static void close_plan(baseline *base)
{
    fftw_destroy_plan(((planned *)base)->plan);
}

bench_program fftw_open(const matrix_pair *pair)
{
    planned *self = bench_alloc(sizeof *self);

    fftw_mpi_init();
    self->base = (baseline){*pair, close_plan};
    self->plan =
        fftw_mpi_plan_transpose(pair->to.size, pair->to.size, pair->from.data, pair->to.data,
                                MPI_COMM_WORLD, FFTW_MEASURE | FFTW_DESTROY_INPUT);
    bench_check(self->plan != NULL, "planning FFTW's transpose");
    return (bench_program){.name = "fftw", .run = run_fftw, .state = self};
}

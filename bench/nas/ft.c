/* A port of NASA's FT: a diffusion equation solved by 3-D Fourier transforms. */
#include "common/cli.h"
#include "nas/common.h"
#include "nas/ft_classes.h"

#include <complex.h>
#include <hpfrt/kernel.h>
#include <hpfrt_solve.h>
#include <math.h>
#include <stdio.h>

enum { SAMPLES = 1024 };

typedef double complex value;
HPF_FIELD_TYPE(value)

typedef struct {
    const int *size;
    hpf_array *field, *spectrum;
    hpf_fft *fft;
    /* The checksum's points, and the field's values there. */
    hpf_indices points;
    hpf_array *samples;
} solver;

static void choose_points(const hpf_box *box)
{
    const int *size = box->argument, nx = size[0], ny = size[1], nz = size[2];
    HPF_FIELDS(box, int64_t, i, j, k);
    HPF_FOR(box, (m), {
        HPF_AT(i, m) = m % nx;
        HPF_AT(j, m) = 3 * m % ny;
        HPF_AT(k, m) = 5 * m % nz;
    });
}

static void create_samples(solver *ft, hpf_context *context)
{
    hpf_loop loop = {.kernel = choose_points, .argument = (void *)ft->size};
    hpf_map *map;

    hpf_map_create(context, 1, &(hpf_bounds){1, SAMPLES}, "(BLOCK)", &map);
    hpf_array_create(map, HPF_DOUBLE_COMPLEX, NULL, &ft->samples);
    for (int dim = 0; dim < 3; dim++) {
        hpf_array *index;
        hpf_array_create(map, HPF_INT64, NULL, &index);
        ft->points.index[dim] = index;
        loop.use[dim] = (hpf_use)HPF_WRITES(index);
    }
    hpf_loop_run(&loop);
}

static solver solver_create(hpf_context *context, const int size[3])
{
    const hpf_bounds bounds[] = {{0, size[0] - 1}, {0, size[1] - 1}, {0, size[2] - 1}};
    solver ft = {.size = size};
    hpf_map *map;

    hpf_map_create(context, 3, bounds, "(*, *, BALANCED)", &map);
    hpf_array_create(map, HPF_DOUBLE_COMPLEX, &(hpf_array_options){.name = "field"}, &ft.field);
    create_samples(&ft, context);
    return ft;
}

static hpf_fft *plan(const solver *ft)
{
    hpf_fft *fft;

    hpf_fft_create(ft->field, &(hpf_fft_options){.transposed = true, .overwrite = true}, &fft);
    return fft;
}

static void draw_field(const hpf_box *box)
{
    const int *size = box->argument;
    uint64_t state = nas_jump(NAS_SEED, 2 * box->lo[2] * size[0] * size[1]);
    HPF_FIELDS(box, value, field);

    for (hpf_index k = box->lo[2]; k <= box->hi[2]; k++)
        for (hpf_index j = 0; j < size[1]; j++)
            nas_random_fill(&state, 2 * (hpf_index)size[0], (double *)&HPF_AT(field, 0, j, k));
}

static void find_spectrum(solver *ft)
{
    hpf_loop_run(&(hpf_loop){.kernel = draw_field,
                             .argument = (void *)ft->size,
                             .use = {HPF_WRITES(ft->field)},
                             .whole = {true, true}});
    hpf_fft_forward(ft->fft, ft->spectrum, ft->field);
}

/* The field at step t, unscaled. E^t is the product of one factor for each wave number. */
static void find_field(solver *ft, int t)
{
    const double alpha = 1e-6;
    double decay[3][FT_MOST_POINTS];

    for (int dim = 0; dim < 3; dim++) {
        hpf_fft_wavenumbers(ft->fft, dim, 1.0 / ft->size[dim], decay[dim]);
        for (int p = 0; p < ft->size[dim]; p++)
            decay[dim][p] = exp(-alpha * decay[dim][p] * decay[dim][p] * t);
    }
    hpf_fft_backward(ft->fft, ft->field, ft->spectrum,
                     &(hpf_fft_filter){.factor = {decay[0], decay[1], decay[2]}});
}

static void verify_step(nas_run *run, int t, double complex checksum)
{
    const double *parts = ft_classes[run->problem].checksum[t - 1];
    const double complex official = parts[0] + parts[1] * I;
    char name[32];

    snprintf(name, sizeof name, "checksum_%d", t);
    cli_result(name, "%.12e %.12e", creal(checksum), cimag(checksum));
    nas_verify_that(run, name, cabs(checksum - official) <= 1e-12 * cabs(official));
}

int main(int argc, char **argv)
{
    nas_run run = nas_start(argc, argv, "ft", "A port of NASA's FT: diffusion by 3-D FFTs.");
    const int *size = ft_classes[run.problem].size, steps = ft_classes[run.problem].steps;
    const double n = (double)size[0] * size[1] * size[2];
    solver ft = solver_create(run.context, size);
    double complex sum[FT_MOST_STEPS];

    ft.fft = plan(&ft);
    hpf_fft_create_spectrum(ft.fft, "spectrum", &ft.spectrum);
    find_spectrum(&ft);
    find_field(&ft, 1);

    /* NPB times its roots of unity but not its allocations. So a plan is made again, from FFTW's
     * remembered choices, and the warm-up's runs, since it has its work array. */
    nas_clock_start(&run);
    hpf_fft_destroy(&(hpf_fft *){plan(&ft)});
    find_spectrum(&ft);
    for (int t = 1; t <= steps; t++) {
        find_field(&ft, t);
        hpf_gather(ft.samples, ft.field, &ft.points);
        hpf_reduce(1, &(hpf_reduction){.result = &sum[t - 1], .array = ft.samples, .op = HPF_SUM});
    }
    nas_clock_stop(&run);

    for (int t = 1; t <= steps; t++)
        verify_step(&run, t, sum[t - 1] / n);
    hpf_fft_destroy(&ft.fft);
    return nas_finish(&run,
                      n * (14.8157 + 7.19641 * log(n) + steps * (5.23518 + 7.21113 * log(n))));
}

/* A port of NASA's FT: a diffusion equation solved by 3-D Fourier transforms.
 *
 * The field is distributed along z and its spectrum along y. They meet in a slab of a few planes of
 * constant y per rank, which stays in the cache: it is transformed along z and assigned to its
 * section of the field, one slab after another. */
#include "common/cli.h"
#include "nas/common.h"
#include "nas/ft_classes.h"

#include <complex.h>
#include <fftw3.h>
#include <hpfrt/kernel.h>
#include <math.h>
#include <stdio.h>

enum { SAMPLES = 1024, SLAB_PLANES = 4, AHEAD = 2 };
enum { FORWARD, INVERSE, DIRECTIONS };

HPF_FIELD_TYPE(fftw_complex)

typedef struct {
    const int *size;
    hpf_array *field, *spectrum, *slab;
    hpf_index slab_width;
    /* The checksum's points, and the field's values there. */
    hpf_indices points;
    hpf_array *samples;
    fftw_plan along[3][DIRECTIONS];
    /* E^t is the product of one factor for each wave number. */
    double decay[3][FT_MOST_POINTS];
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

static hpf_array *complex_cube(hpf_context *context, const char *name, const int size[3],
                               const char *distribution)
{
    const hpf_bounds bounds[] = {{0, size[0] - 1}, {0, size[1] - 1}, {0, size[2] - 1}};
    hpf_map *map;
    hpf_array *array;

    hpf_map_create(context, 3, bounds, distribution, &map);
    hpf_array_create(map, HPF_DOUBLE_COMPLEX, &(hpf_array_options){.name = name}, &array);
    return array;
}

static solver solver_create(const nas_run *run, const int size[3])
{
    const int ranks = hpf_context_size(run->context), share = (size[1] + ranks - 1) / ranks;
    const int wanted = run->threads > SLAB_PLANES ? run->threads : SLAB_PLANES;
    const int planes = wanted < share ? wanted : share;
    solver ft = {.size = size, .slab_width = (hpf_index)planes * ranks};
    char dealt[64];

    snprintf(dealt, sizeof dealt, "(*, CYCLIC(%d), *)", planes);
    ft.field = complex_cube(run->context, "field", size, "(*, *, BALANCED)");
    ft.spectrum = complex_cube(run->context, "spectrum", size, dealt);
    ft.slab = complex_cube(run->context, "slab", (int[]){size[0], planes * ranks, size[2]},
                           "(*, BLOCK, *)");
    create_samples(&ft, run->context);
    return ft;
}

/* The plans work in place: along x on one row, and along y and z on one plane. FFTW remembers its
 * choices, so planning a second time only finds the roots of unity again. */
static void plan_transforms(solver *ft)
{
    const hpf_view field = hpf_array_view(ft->field), slab = hpf_array_view(ft->slab);
    const fftw_iodim64 row = {ft->size[0], 1, 1};

    for (int dim = 0; dim < 3; dim++) {
        const hpf_view *view = dim < 2 ? &field : &slab;
        const fftw_iodim64 line = {ft->size[dim], view->stride[dim], view->stride[dim]};
        for (int way = 0; way < DIRECTIONS && view->count[2] > 0; way++)
            ft->along[dim][way] =
                fftw_plan_guru64_dft(1, &line, dim > 0, &row, view->data, view->data,
                                     way == FORWARD ? 1 : -1, FFTW_MEASURE);
    }
}

static void destroy_transforms(solver *ft)
{
    for (int dim = 0; dim < 3; dim++)
        for (int way = 0; way < DIRECTIONS; way++)
            fftw_destroy_plan(ft->along[dim][way]);
}

static void transform(fftw_plan plan, fftw_complex *data)
{
    fftw_execute_dft(plan, data, data);
}

/* With a generator's state, each row is drawn just before it is transformed. */
static void transform_xy(const hpf_box *box, int way, uint64_t *state)
{
    const solver *ft = box->argument;
    const hpf_index nx = ft->size[0], ny = ft->size[1];
    HPF_FIELDS(box, fftw_complex, field);

    for (hpf_index k = box->lo[2]; k <= box->hi[2]; k++) {
        for (hpf_index j = 0; j < ny; j++) {
            if (j + AHEAD < ny)
                nas_prefetch(&HPF_AT(field, 0, j + AHEAD, k), (size_t)nx * sizeof(fftw_complex));
            if (state)
                nas_random_fill(state, 2 * nx, (double *)&HPF_AT(field, 0, j, k));
            transform(ft->along[0][way], &HPF_AT(field, 0, j, k));
        }
        transform(ft->along[1][way], &HPF_AT(field, 0, 0, k));
    }
}

static void draw_and_transform_xy(const hpf_box *box)
{
    const solver *ft = box->argument;
    uint64_t state = nas_jump(NAS_SEED, 2 * box->lo[2] * ft->size[0] * ft->size[1]);

    transform_xy(box, FORWARD, &state);
}

static void invert_xy(const hpf_box *box)
{
    transform_xy(box, INVERSE, NULL);
}

static void transform_z_and_keep(const hpf_box *box)
{
    const solver *ft = box->argument;
    const hpf_index nx = ft->size[0];
    HPF_FIELDS(box, fftw_complex, spectrum, slab);

    for (hpf_index j = box->lo[1]; j <= box->hi[1]; j++) {
        const hpf_index plane = j % ft->slab_width;
        transform(ft->along[2][FORWARD], &HPF_AT(slab, 0, plane, 0));
        for (hpf_index k = 0; k < ft->size[2]; k++)
            for (hpf_index i = 0; i < nx; i++)
                HPF_AT(spectrum, i, j, k) = HPF_AT(slab, i, plane, k);
    }
}

static void evolve_and_invert_z(const hpf_box *box)
{
    const solver *ft = box->argument;
    const hpf_index nx = ft->size[0];
    HPF_FIELDS(box, fftw_complex, spectrum, slab);

    for (hpf_index j = box->lo[1]; j <= box->hi[1]; j++) {
        const hpf_index plane = j % ft->slab_width;
        for (hpf_index k = 0; k < ft->size[2]; k++) {
            const double across = ft->decay[1][j] * ft->decay[2][k];
            const double *restrict from = (const double *)&HPF_AT(spectrum, 0, j, k);
            double *restrict to = (double *)&HPF_AT(slab, 0, plane, k);
            if (k + AHEAD < ft->size[2])
                nas_prefetch(&HPF_AT(spectrum, 0, j, k + AHEAD), (size_t)nx * sizeof(fftw_complex));
#pragma omp simd
            for (hpf_index i = 0; i < nx; i++) {
                to[2 * i] = from[2 * i] * (across * ft->decay[0][i]);
                to[2 * i + 1] = from[2 * i + 1] * (across * ft->decay[0][i]);
            }
        }
        transform(ft->along[2][INVERSE], &HPF_AT(slab, 0, plane, 0));
    }
}

/* A slab as a section of the field and the spectrum, and as one of the slab array. */
typedef struct {
    hpf_range cube[3], slab[3];
} sections;

static sections slab_at(const solver *ft, hpf_index first)
{
    const hpf_index left = ft->size[1] - first;
    const hpf_index width = left < ft->slab_width ? left : ft->slab_width;

    return (sections){{HPF_ALL, {first, first + width - 1, 1}, HPF_ALL},
                      {HPF_ALL, {0, width - 1, 1}, HPF_ALL}};
}

static void find_spectrum(solver *ft)
{
    hpf_loop_run(&(hpf_loop){.kernel = draw_and_transform_xy,
                             .argument = ft,
                             .use = {HPF_WRITES(ft->field)},
                             .whole = {true, true}});
    for (hpf_index j = 0; j < ft->size[1]; j += ft->slab_width) {
        const sections at = slab_at(ft, j);
        hpf_assign(ft->slab, at.slab, ft->field, at.cube);
        hpf_loop_run(&(hpf_loop){.kernel = transform_z_and_keep,
                                 .argument = ft,
                                 .use = {HPF_WRITES(ft->spectrum), HPF_UPDATES_AT(ft->slab, "*")},
                                 .section = at.cube,
                                 .whole = {true, false, true}});
    }
}

/* The field at step t, unscaled. */
static void find_field(solver *ft, int t)
{
    const double alpha = 1e-6;

    for (int dim = 0; dim < 3; dim++)
        for (int n = ft->size[dim], p = 0; p < n; p++) {
            const int wave = p < n / 2 ? p : p - n;
            ft->decay[dim][p] = exp(-4 * alpha * M_PI * M_PI * wave * wave * t);
        }
    for (hpf_index j = 0; j < ft->size[1]; j += ft->slab_width) {
        const sections at = slab_at(ft, j);
        hpf_loop_run(&(hpf_loop){.kernel = evolve_and_invert_z,
                                 .argument = ft,
                                 .use = {HPF_READS(ft->spectrum), HPF_UPDATES_AT(ft->slab, "*")},
                                 .home = hpf_array_map(ft->spectrum),
                                 .section = at.cube,
                                 .whole = {true, false, true}});
        hpf_assign(ft->field, at.cube, ft->slab, at.slab);
    }
    hpf_loop_run(&(hpf_loop){.kernel = invert_xy,
                             .argument = ft,
                             .use = {HPF_UPDATES(ft->field)},
                             .whole = {true, true}});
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
    solver ft = solver_create(&run, size);
    double complex sum[FT_MOST_STEPS];

    plan_transforms(&ft);
    find_spectrum(&ft);
    destroy_transforms(&ft);

    nas_clock_start(&run);
    plan_transforms(&ft);
    find_spectrum(&ft);
    for (int t = 1; t <= steps; t++) {
        find_field(&ft, t);
        hpf_gather(ft.samples, ft.field, &ft.points);
        hpf_reduce(1, &(hpf_reduction){.result = &sum[t - 1], .array = ft.samples, .op = HPF_SUM});
    }
    nas_clock_stop(&run);

    for (int t = 1; t <= steps; t++)
        verify_step(&run, t, sum[t - 1] / n);
    destroy_transforms(&ft);
    fftw_cleanup();
    return nas_finish(&run,
                      n * (14.8157 + 7.19641 * log(n) + steps * (5.23518 + 7.21113 * log(n))));
}

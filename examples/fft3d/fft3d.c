/* Transform a real field there and back, and check the spectrum against its closed form. */
#include "common/cli.h"

#include <complex.h>
#include <hpfrt/kernel.h>
#include <hpfrt_solve.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 1 << 16 };

typedef double complex mode;
HPF_FIELD_TYPE(mode)

static const double TOLERANCE = 1e-11;

/* The field is a product of one geometric sequence for each axis. All its modes are present, no
 * two axes are alike, and each coefficient is a product of three geometric sums. */
static const double RATIO[3] = {0.9, -0.8, 0.7};
static double along[3][LONGEST_SIDE];
static mode sum_along[3][LONGEST_SIDE];

static void tabulate(const int size[3])
{
    for (int axis = 0; axis < 3; axis++)
        for (int n = size[axis], k = 0; k < n; k++) {
            along[axis][k] = pow(RATIO[axis], k);
            sum_along[axis][k] =
                (1 - pow(RATIO[axis], n)) / (1 - RATIO[axis] * cexp(-2 * M_PI * I * k / n));
        }
}

static void set_field(const hpf_box *box)
{
    HPF_FIELDS(box, double, u);
    HPF_FOR(box, (i, j, k), { HPF_AT(u, i, j, k) = along[0][i] * along[1][j] * along[2][k]; });
}

static void compare_field(const hpf_box *box)
{
    HPF_FIELDS(box, double, u);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, squares)), {
        squares += pow(HPF_AT(u, i, j, k) - along[0][i] * along[1][j] * along[2][k], 2);
    });
}

static void compare_spectrum(const hpf_box *box)
{
    HPF_FIELDS(box, mode, c);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, squares)), {
        const mode off = HPF_AT(c, i, j, k) - sum_along[0][i] * sum_along[1][j] * sum_along[2][k];
        squares += creal(off) * creal(off) + cimag(off) * cimag(off);
    });
}

static double distance(hpf_kernel compare, hpf_array *array)
{
    double squares = 0;

    hpf_loop_run(&(hpf_loop){.kernel = compare,
                             .use = {HPF_READS(array)},
                             .reduction = {{.data = &squares, .type = HPF_DOUBLE, .op = HPF_SUM}}});
    return sqrt(squares);
}

/* Of zeros, which stay zeros however often they are transformed. */
static double time_round_trip(hpf_fft *fft, hpf_array *field, hpf_array *spectrum, int repeats)
{
    hpf_fill(field, NULL, &(double){0});
    hpf_fft_forward(fft, spectrum, field);
    const double start = cli_seconds();
    for (int repeat = 1; repeat <= repeats; repeat++) {
        cli_progress("round trip %d of %d", repeat, repeats);
        hpf_fft_forward(fft, spectrum, field);
        hpf_fft_backward(fft, field, spectrum, NULL);
    }
    cli_progress(NULL);
    return (cli_seconds() - start) / repeats;
}

static bool run(hpf_context *context, const int size[3], int rows, int repeats)
{
    const hpf_bounds bounds[] = {{0, size[0] - 1}, {0, size[1] - 1}, {0, size[2] - 1}};
    char pencils[64];
    hpf_map *map;
    hpf_array *field, *spectrum;
    hpf_fft *fft;
    hpf_stats stats;

    snprintf(pencils, sizeof pencils, "(*, BALANCED, BALANCED) ONTO (%d, *)", rows);
    hpf_map_create(context, 3, bounds, pencils, &map);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.name = "field"}, &field);
    hpf_fft_create(field, &(hpf_fft_options){.transposed = true}, &fft);
    hpf_fft_create_spectrum(fft, "spectrum", &spectrum);

    tabulate(size);
    hpf_loop_run(&(hpf_loop){.kernel = set_field, .use = {HPF_WRITES(field)}});
    hpf_fft_forward(fft, spectrum, field);
    const double forward_error = distance(compare_spectrum, spectrum) / sqrt(hpf_fft_gain(fft));
    hpf_fill(field, NULL, &(double){0});
    hpf_fft_backward(fft, field, spectrum, &(hpf_fft_filter){.scale = 1 / hpf_fft_gain(fft)});
    const double round_trip_error = distance(compare_field, field);
    const double seconds = time_round_trip(fft, field, spectrum, repeats);
    const bool passed = forward_error < TOLERANCE && round_trip_error < TOLERANCE;

    hpf_stats_get(context, &stats);
    cli_result("grid", "%d x %d", rows, hpf_context_size(context) / rows);
    cli_result("spectrum_error", "%.3g", forward_error);
    cli_result("round_trip_error", "%.3g", round_trip_error);
    cli_result("schedules_built", "%lld", (long long)stats.schedules_built);
    cli_result("bytes_sent", "%lld", (long long)stats.bytes_sent);
    cli_result("bytes_direct", "%lld", (long long)stats.bytes_direct);
    cli_result("seconds_per_round_trip", "%.4g", seconds);
    cli_result("check", passed ? "passed" : "FAILED");
    return passed;
}

/* The grid that is nearest to a square. */
static int default_rows(int ranks)
{
    int rows = (int)sqrt(ranks);

    while (ranks % rows != 0)
        rows--;
    return rows;
}

int main(int argc, char **argv)
{
    const unsigned number = POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT;
    int size[3] = {160, 128, 96}, rows = 0, repeats = 10, provided = 0;
    struct poptOption options[] = {
        {"nx", 0, number, &size[0], 0, "points along x, the axis of the real transform", "N"},
        {"ny", 0, number, &size[1], 0, "points along y", "N"},
        {"nz", 0, number, &size[2], 0, "points along z", "N"},
        {"rows", 0, POPT_ARG_INT, &rows, 0,
         "ranks along the grid's first axis (default: nearest to a square)", "N"},
        {"repeats", 0, number, &repeats, 0, "round trips to time", "N"},
        POPT_TABLEEND};
    hpf_context *context = NULL;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(argc, argv, "A real-to-complex 3-D FFT on pencils, there and back.", options);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    const int ranks = hpf_context_size(context);
    for (int axis = 0; axis < 3; axis++)
        cli_require(size[axis] >= 1 && size[axis] <= LONGEST_SIDE, "--n%c %d: not from 1 to %d",
                    'x' + axis, size[axis], LONGEST_SIDE);
    cli_require(rows == 0 || (rows > 0 && ranks % rows == 0),
                "--rows %d: does not divide the %d ranks", rows, ranks);
    cli_require(repeats >= 1, "--repeats %d: less than 1", repeats);

    const bool passed = run(context, size, rows ? rows : default_rows(ranks), repeats);
    hpf_finalize(&context);
    MPI_Finalize();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* What the memory can deliver, as a yardstick for loops that stream through it. */
#include "common/harness.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

/* Enough independent sums to hide the latency of an addition. */
enum { LANES = 32 };

typedef struct {
    size_t count; /* a multiple of LANES */
    double *a, *b, *c, sum;
} vectors;

static void run_read(void *state)
{
    vectors *v = state;
    double sums[LANES] = {0};

#pragma omp parallel
    {
        double mine[LANES] = {0};
#pragma omp for schedule(static) nowait
        for (size_t i = 0; i < v->count; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                mine[lane] += v->b[i + lane];
#pragma omp critical
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += mine[lane];
    }
    v->sum = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        v->sum += sums[lane];
}

static void run_copy(void *state)
{
    const vectors v = *(const vectors *)state;

#pragma omp parallel for simd schedule(static)
    for (size_t i = 0; i < v.count; i++)
        v.c[i] = v.b[i];
}

static void run_triad(void *state)
{
    const vectors v = *(const vectors *)state;

#pragma omp parallel for simd schedule(static)
    for (size_t i = 0; i < v.count; i++)
        v.a[i] = v.b[i] + 3 * v.c[i];
}

bench_bandwidth bench_compare_with_memory(const char *label, int count, bench_program programs[],
                                          double seconds)
{
    /* With no time to measure, a run only checks. */
    vectors v = {.count = (size_t)1 << (seconds > 0 ? 24 : 10)};
    bench_program *all = bench_alloc((size_t)(count + 3) * sizeof *all), *loops = all + count;
    int ranks = 0;

    memcpy(all, programs, (size_t)count * sizeof *all);
    loops[0] = (bench_program){.name = "read", .run = run_read, .state = &v};
    loops[1] = (bench_program){.name = "copy", .run = run_copy, .state = &v};
    loops[2] = (bench_program){.name = "triad", .run = run_triad, .state = &v};

    /* Not bench_alloc(): each thread must be the first to touch its pages. */
    v.a = malloc(3 * v.count * sizeof(double));
    bench_check(v.a != NULL, "allocating vectors to measure the memory");
    if (!v.a)
        abort();
    v.b = v.a + v.count;
    v.c = v.b + v.count;
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < v.count; i++) {
        v.a[i] = v.c[i] = 0;
        v.b[i] = 1;
    }
    bench_compare(label, count + 3, all, seconds);
    memcpy(programs, all, (size_t)count * sizeof *all);
    bool right = v.sum == (double)v.count;
    for (size_t i = 0; i < v.count; i++)
        right &= v.a[i] == 4;
    bench_check(right, "the memory loops");
    free(v.a);

    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const double vector = (double)(v.count * sizeof(double)) * ranks;
    const bench_bandwidth found = {vector / loops[0].median, 2 * vector / loops[1].median,
                                   3 * vector / loops[2].median};
    bench_figure(label, "read.gb_per_second", found.read / 1e9);
    bench_figure(label, "copy.gb_per_second", found.copy / 1e9);
    bench_figure(label, "triad.gb_per_second", found.triad / 1e9);
    free(all);
    return found;
}

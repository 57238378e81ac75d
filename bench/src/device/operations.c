/* HPF's operations on a square of doubles on a GPU, against a copy of it, CUB and cuBLAS. Every run
 * ends by waiting for the GPU, and every result is checked against the host's or the baseline's. */
#include "common/gpu.h"
#include "common/harness.h"
#include "hpfrt.h"
#include "vendor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The operands in one memory, with the default layout. */
typedef struct {
    hpf_array *x, *mask, *square, *line, *vector, *positions;
    struct {
        double value;
        hpf_index number[2];
    } scalars;
} operands;

typedef struct {
    operands in[2];
    int edge;
    size_t count;
    double *from, *to;        /* adjacent, on the GPU */
    double *found, *expected; /* on the host */
} state;

typedef enum { SCALARS, LINE, SQUARE, VECTOR, POSITIONS } result_kind;

typedef struct {
    const char *name;
    void (*run)(operands *on, int dim);
    int dim;
    result_kind result;
    double tolerance; /* of the largest result; 0 for the host's bits */
    const char *baseline_name;
    void (*baseline)(const state *s);
} operation;

static void sum(operands *on, int dim)
{
    if (dim == HPF_NO_DIM)
        hpf_reduce(1,
                   &(hpf_reduction){.result = &on->scalars.value, .array = on->x, .op = HPF_SUM});
    else
        hpf_reduce_dim(on->line, NULL, &(hpf_reduction){.array = on->x, .op = HPF_SUM}, dim);
}

static void reproducible_sum(operands *on, int dim)
{
    hpf_reduction asked = {.array = on->x, .op = HPF_SUM, .reproducible = true};

    asked.result = dim == HPF_NO_DIM ? &on->scalars.value : NULL;
    if (dim == HPF_NO_DIM)
        hpf_reduce(1, &asked);
    else
        hpf_reduce_dim(on->line, NULL, &asked, dim);
}

static void maxloc(operands *on, int dim)
{
    hpf_reduction asked = {.array = on->x, .op = HPF_MAX, .locate = HPF_LOCATE_FIRST};

    asked.location = dim == HPF_NO_DIM ? on->scalars.number : NULL;
    if (dim == HPF_NO_DIM)
        hpf_reduce(1, &asked);
    else
        hpf_reduce_dim(on->positions, (hpf_range[]){HPF_ALL, {1, 1, 1}}, &asked, dim);
}

static void scan(operands *on, int dim)
{
    hpf_scan(on->square, NULL, on->x, NULL, dim, HPF_SUM, NULL);
}

static void segmented_scan(operands *on, int dim)
{
    hpf_scan(on->square, NULL, on->x, NULL, dim, HPF_SUM, &(hpf_scan_options){.segment = on->mask});
}

static void sort(operands *on, int dim)
{
    hpf_sort(on->square, NULL, on->x, NULL, dim, NULL);
}

static void grade(operands *on, int dim)
{
    hpf_grade(on->positions, NULL, on->x, NULL, dim, NULL);
}

static void pack(operands *on, int dim)
{
    (void)dim;
    hpf_pack(on->vector, NULL, on->x, NULL, on->mask, NULL, on->scalars.number);
}

static void unpack(operands *on, int dim)
{
    (void)dim;
    hpf_unpack(on->square, NULL, on->vector, NULL, on->mask, NULL);
}

static void reshape(operands *on, int dim)
{
    (void)dim;
    hpf_reshape(on->vector, NULL, on->x, NULL, NULL);
}

static void matmul(operands *on, int dim)
{
    (void)dim;
    hpf_matmul(on->square, NULL, on->x, NULL, on->x, NULL);
}

static void by_cub_scan(const state *s)
{
    cub_scan(s->to, s->from, (int)s->count);
}

static void by_cub_sort(const state *s)
{
    cub_sort(s->to, s->from, (int)s->count);
}

static void by_cublas(const state *s)
{
    cublas_multiply(s->to, s->from, s->from, s->edge);
}

#define ROUNDED 1e-11
static const operation operations[] = {
    {"sum", sum, HPF_NO_DIM, SCALARS, .tolerance = ROUNDED},
    {"sum_dim0", sum, 0, LINE, .tolerance = ROUNDED},
    {"sum_dim1", sum, 1, LINE, .tolerance = ROUNDED},
    {"maxloc", maxloc, HPF_NO_DIM, .result = SCALARS},
    {"maxloc_dim0", maxloc, 0, .result = POSITIONS},
    {"maxloc_dim1", maxloc, 1, .result = POSITIONS},
    {"reproducible_sum", reproducible_sum, HPF_NO_DIM, .result = SCALARS},
    {"reproducible_sum_dim0", reproducible_sum, 0, .result = LINE},
    {"reproducible_sum_dim1", reproducible_sum, 1, .result = LINE},
    {"scan", scan, HPF_NO_DIM, SQUARE, ROUNDED, "cub", by_cub_scan},
    {"scan_dim0", scan, 0, SQUARE, .tolerance = ROUNDED},
    {"scan_dim1", scan, 1, SQUARE, .tolerance = ROUNDED},
    {"segmented_scan", segmented_scan, HPF_NO_DIM, SQUARE, .tolerance = ROUNDED},
    {"sort", sort, HPF_NO_DIM, SQUARE, 0, "cub", by_cub_sort},
    {"sort_dim0", sort, 0, .result = SQUARE},
    {"grade_dim0", grade, 0, .result = POSITIONS},
    {"pack", pack, .result = VECTOR},
    {"unpack", unpack, .result = SQUARE},
    {"reshape", reshape, .result = VECTOR},
    {"matmul", matmul, 0, SQUARE, ROUNDED, "cublas", by_cublas}};

typedef struct {
    state *s;
    const operation *chosen;
} trial;

static void run_copy(void *argument)
{
    const state *s = ((const trial *)argument)->s;

    gpu_copy(s->to, s->from, s->count * sizeof *s->to);
    gpu_wait();
}

static void run_library(void *argument)
{
    const trial *t = argument;

    t->chosen->run(&t->s->in[HPF_DEVICE], t->chosen->dim);
    gpu_wait();
}

static void run_baseline(void *argument)
{
    const trial *t = argument;

    t->chosen->baseline(t->s);
    gpu_wait();
}

static hpf_array *array_for(const operands *on, result_kind kind)
{
    return (hpf_array *[]){NULL, on->line, on->square, on->vector, on->positions}[kind];
}

/* Returns how many values there are. */
static size_t fetch(const state *s, hpf_memory memory, result_kind kind, double values[])
{
    const operands *on = &s->in[memory];

    if (kind != SCALARS) {
        hpf_join(values, HPF_EVERY_RANK, array_for(on, kind), NULL,
                 &(hpf_buffer_options){.type = HPF_DOUBLE});
        return kind == LINE ? (size_t)s->edge : s->count;
    }
    values[0] = on->scalars.value;
    values[1] = (double)(on->scalars.number[0] + s->edge * on->scalars.number[1]);
    return 2;
}

static void check(state *s, const operation *chosen)
{
    double largest = 0;
    bool close = true;

    for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++) {
        memset(&s->in[m].scalars, 0, sizeof s->in[m].scalars);
        if (chosen->result != SCALARS)
            hpf_fill(array_for(&s->in[m], chosen->result), NULL, &(double){0});
        if (m == HPF_DEVICE || !chosen->baseline)
            chosen->run(&s->in[m], chosen->dim);
    }
    const size_t count = fetch(s, HPF_DEVICE, chosen->result, s->found);
    if (chosen->baseline) {
        chosen->baseline(s);
        gpu_copy(s->expected, s->to, count * sizeof *s->to);
    } else {
        fetch(s, HPF_HOST, chosen->result, s->expected);
    }
    for (size_t n = 0; n < count; n++)
        largest = fmax(largest, fabs(s->expected[n]));
    for (size_t n = 0; n < count; n++)
        close &= fabs(s->found[n] - s->expected[n]) <= chosen->tolerance * largest;
    bench_check(close && largest > 0, chosen->name);
}

static void compare(state *s, const operation *chosen, double seconds)
{
    trial t = {s, chosen};
    bench_program all[] = {{.name = "copy", .run = run_copy, .state = &t},
                           {.name = "hpfrt", .run = run_library, .state = &t},
                           {.name = chosen->baseline_name, .run = run_baseline, .state = &t}};

    check(s, chosen);
    bench_compare(chosen->name, chosen->baseline ? 3 : 2, all, seconds);
    bench_figure(chosen->name, "copies", all[1].relative);
    if (chosen->baseline)
        bench_figure(chosen->name, "ratio", all[2].median / all[1].median);
}

static hpf_array *make_array(hpf_context *context, hpf_memory memory, hpf_type type, int ndims,
                             hpf_index extent)
{
    hpf_map *map = NULL;
    hpf_array *array = NULL;

    hpf_map_create(context, ndims, (hpf_bounds[]){{1, extent}, {1, extent}},
                   ndims == 1 ? "(BLOCK)" : "(*, BLOCK)", &map);
    hpf_array_create(map, type, &(hpf_array_options){.memory = memory}, &array);
    hpf_map_destroy(&map);
    return array;
}

/* The values have both signs and random digits, and the mask is true for half of them. */
static void make_operands(hpf_context *context, state *s)
{
    bool *truths = bench_alloc(s->count);
    unsigned short seed[] = {1, 2, 3};

    s->found = bench_alloc(s->count * sizeof *s->found);
    s->expected = bench_alloc(s->count * sizeof *s->expected);
    for (size_t n = 0; n < s->count; n++) {
        s->found[n] = (erand48(seed) - 0.4) / 3;
        truths[n] = erand48(seed) < 0.5;
    }
    s->from = gpu_alloc(s->count * sizeof *s->from);
    s->to = gpu_alloc(s->count * sizeof *s->to);
    gpu_copy(s->from, s->found, s->count * sizeof *s->from);
    for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++) {
        s->in[m] = (operands){.x = make_array(context, m, HPF_DOUBLE, 2, s->edge),
                              .mask = make_array(context, m, HPF_BOOL, 2, s->edge),
                              .square = make_array(context, m, HPF_DOUBLE, 2, s->edge),
                              .line = make_array(context, m, HPF_DOUBLE, 1, s->edge),
                              .vector = make_array(context, m, HPF_DOUBLE, 1, (hpf_index)s->count),
                              .positions = make_array(context, m, HPF_INT32, 2, s->edge)};
        hpf_split(s->in[m].x, NULL, s->found, HPF_EVERY_RANK, NULL);
        hpf_split(s->in[m].vector, NULL, s->found, HPF_EVERY_RANK, NULL);
        hpf_split(s->in[m].mask, NULL, truths, HPF_EVERY_RANK, NULL);
    }
    free(truths);
}

int main(int argc, char **argv)
{
    state s = {.edge = 4096};
    double seconds = 0.2;
    const char *only = "";
    struct poptOption options[] = {
        {"edge", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &s.edge, 0, "of the square", "N"},
        {"only", 0, POPT_ARG_STRING, (void *)&only, 0, "the operations whose names have this",
         "TEXT"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    hpf_context *context = NULL;
    hpf_stats stats;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time HPF's operations on a GPU against a copy, CUB and cuBLAS.",
              options);
    cli_require(s.edge >= 2 && s.edge <= 1 << 15, "--edge %d: not from 2 to 32768", s.edge);
    s.count = (size_t)s.edge * (size_t)s.edge;
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_device_open(context, NULL);
    cli_result("card", "%s", gpu_name());
    make_operands(context, &s);
    for (size_t o = 0; o < sizeof operations / sizeof *operations; o++)
        if (strstr(operations[o].name, only))
            compare(&s, &operations[o], seconds);
    hpf_stats_get(context, &stats);
    bench_check(stats.arrays_staged == 0, "staying on the GPU");
    cli_result("check", "passed");
    free(s.found);
    free(s.expected);
    hpf_finalize(&context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}

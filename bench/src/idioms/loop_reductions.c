/* The least time step of a grid and its cell: by a location, and by the caller's operation. */
#include "hpfrt/kernel.h"
#include "src/idioms/idiom.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As MPI_DOUBLE_INT. */
typedef struct {
    double step;
    int cell;
} limit;

typedef struct {
    const idiom *it;
    hpf_index rows, columns; /* the latter on each rank */
    hpf_array *speed;
    double *plain;
    limit found, expected;
} grid;

HPF_FUNCTION double step_of(double speed)
{
    return 1 / (1 + speed * speed);
}

HPF_KERNEL(idiom_least_step)
{
    HPF_FIELDS(box, double, speed);
    HPF_FOR_REDUCE(box, (i, j), ((MIN, double, least)), {
        const double step = step_of(HPF_AT(speed, i, j));
        least = step < least ? step : least;
    });
}

HPF_KERNEL(idiom_least_limit)
{
    const hpf_index rows = *(const hpf_index *)box->argument;
    HPF_FIELDS(box, double, speed);
    HPF_FOR_REDUCE(box, (i, j), ((OPERATION, limit, least)), {
        const double step = step_of(HPF_AT(speed, i, j));
        if (step < least.step) {
            least.step = step;
            least.cell = (int)(i + j * rows);
        }
    });
}

static void keep_least(void *earlier, const void *later, void *argument)
{
    limit *a = earlier;
    const limit *b = later;

    (void)argument;
    if (b->step < a->step || (b->step == a->step && b->cell < a->cell))
        *a = *b;
}

static void by_location(void *state)
{
    grid *g = state;
    hpf_index at[2];

    hpf_loop_run(&(hpf_loop){.kernel = idiom_least_step,
                             .use = {HPF_READS(g->speed)},
                             .reduction = {{.data = &g->found.step,
                                            .type = HPF_DOUBLE,
                                            .op = HPF_MIN,
                                            .location = at,
                                            .locate = HPF_LOCATE_FIRST}}});
    g->found.cell = (int)(at[0] + at[1] * g->rows);
}

static void by_operation(void *state)
{
    grid *g = state;
    const hpf_operation least = {
        .combine = keep_least, .identity = &(limit){INFINITY, 0}, .size = sizeof(limit)};

    hpf_loop_run(
        &(hpf_loop){.kernel = idiom_least_limit,
                    .argument = &g->rows,
                    .use = {HPF_READS(g->speed)},
                    .reduction = {{.data = &g->found, .type = HPF_OPAQUE, .operation = &least}}});
}

static void plainly(void *state)
{
    grid *g = state;
    const int cells = (int)(g->rows * g->columns);
    limit least = {INFINITY, 0};

    for (int k = 0; k < cells; k++) {
        const double step = step_of(g->plain[k]);
        if (step < least.step)
            least = (limit){step, g->it->rank * cells + k};
    }
    MPI_Allreduce(&least, &g->expected, 1, MPI_DOUBLE_INT, MPI_MINLOC, MPI_COMM_WORLD);
}

static void compare(const idiom *it, void (*library)(void *))
{
    grid g = {.it = it, .rows = it->small ? 9 : 1024, .columns = it->small ? 5 : 1024 / it->ranks};
    const size_t cells = (size_t)(g.rows * g.columns);
    uint64_t state = (uint64_t)it->rank + 1;

    g.speed = idiom_array(it, HPF_DOUBLE, 2, (hpf_index[]){g.rows, g.columns * it->ranks},
                          "(*, BLOCK)", &(hpf_array_options){.dense = true});
    g.plain = bench_alloc(cells * sizeof *g.plain);
    for (size_t k = 0; k < cells; k++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        g.plain[k] = (double)(state >> 44);
    }
    memcpy(hpf_array_view(g.speed).data, g.plain, cells * sizeof *g.plain);
    idiom_compare(it, library, plainly, &g);
    bench_check(g.found.step == g.expected.step && g.found.cell == g.expected.cell, it->name);
    free(g.plain);
}

IDIOM(loop_least_step_located)
{
    compare(it, by_location);
}

IDIOM(loop_least_step_by_operation)
{
    compare(it, by_operation);
}

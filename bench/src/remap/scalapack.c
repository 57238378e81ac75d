#include "src/remap/baselines.h"

/* ScaLAPACK installs no header. */
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridexit(int context);
void Cpdgemr2d(int rows, int columns, const double *from, int from_row, int from_column,
               const int *from_descriptor, double *to, int to_row, int to_column,
               const int *to_descriptor, int context);

typedef struct {
    int type, context, rows, columns, block[2], first[2], lead;
} descriptor;

typedef struct {
    baseline base;
    descriptor to, from;
} scalapack;

static descriptor describe(const matrix *part)
{
    descriptor made = {
        1, 0, part->size, part->size, {part->size, part->size}, {0, 0}, (int)part->lead};

    made.block[part->dim] = part->block;
    Cblacs_get(-1, 0, &made.context);
    Cblacs_gridinit(&made.context, "Row", part->dim == 0 ? part->ranks : 1,
                    part->dim == 1 ? part->ranks : 1);
    return made;
}

static void run_pdgemr2d(void *state)
{
    const scalapack *self = state;
    const matrix_pair *pair = &self->base.pair;

    Cpdgemr2d(pair->to.size, pair->to.size, pair->from.data, 1, 1, (const int *)&self->from,
              pair->to.data, 1, 1, (const int *)&self->to, self->from.context);
}

static void close_grids(baseline *base)
{
    Cblacs_gridexit(((scalapack *)base)->to.context);
    Cblacs_gridexit(((scalapack *)base)->from.context);
}

bench_program pdgemr2d_open(const matrix_pair *pair)
{
    scalapack *self = bench_alloc(sizeof *self);

    self->base = (baseline){*pair, close_grids};
    self->to = describe(&pair->to);
    self->from = describe(&pair->from);
    return (bench_program){.name = "pdgemr2d", .run = run_pdgemr2d, .state = self};
}

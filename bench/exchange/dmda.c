#include "exchange/dmda.h"

#include <petscdmda.h>
#include <petscsf.h>
#include <stdlib.h>

#define MUST(call) PetscCallAbort(PETSC_COMM_WORLD, call)

/* The fields are the interleaved components of one vector, as PETSc prefers. */
typedef struct {
    exchange base;
    DM grid;
    Vec vector;
    PetscScalar *cells;
    PetscSF ghosts;
    MPI_Datatype point;
} dmda_exchange;

void dmda_start(void)
{
    MUST(PetscInitializeNoArguments());
}

void dmda_stop(void)
{
    PetscCallAbort(MPI_COMM_WORLD, PetscFinalize());
}

static DM make_grid(exchange_case shape)
{
    DMBoundaryType boundary[3] = {DM_BOUNDARY_GHOSTED, DM_BOUNDARY_GHOSTED, DM_BOUNDARY_GHOSTED};
    PetscInt ranks[3] = {1, 1, 1};
    PetscMPIInt size = 0;
    DM grid = NULL;

    MPI_Comm_size(PETSC_COMM_WORLD, &size);
    boundary[shape.axis] = DM_BOUNDARY_PERIODIC;
    ranks[shape.axis] = size;
    MUST(DMDACreate3d(PETSC_COMM_WORLD, boundary[0], boundary[1], boundary[2], DMDA_STENCIL_STAR,
                      shape.edge * ranks[0], shape.edge * ranks[1], shape.edge * ranks[2], ranks[0],
                      ranks[1], ranks[2], FIELDS, WIDTH, NULL, NULL, NULL, &grid));
    MUST(DMSetUp(grid));
    return grid;
}

void dmda_set_up(void *shape)
{
    DM grid = make_grid(*(const exchange_case *)shape);

    MUST(DMDestroy(&grid));
}

static void close_dmda(exchange *state)
{
    dmda_exchange *self = (dmda_exchange *)state;

    if (self->ghosts)
        MPI_Type_free(&self->point);
    MUST(PetscSFDestroy(&self->ghosts));
    MUST(VecDestroy(&self->vector));
    MUST(DMDestroy(&self->grid));
}

static dmda_exchange *open_dmda(exchange_case shape)
{
    dmda_exchange *self = bench_alloc(sizeof *self);
    const ptrdiff_t side = shape.edge + 2 * WIDTH;
    PetscScalar *cells = NULL;

    self->base = (exchange){.shape = shape,
                            .stride = {FIELDS, FIELDS * side, FIELDS * side * side},
                            .close = close_dmda};
    self->grid = make_grid(shape);
    MUST(DMCreateLocalVector(self->grid, &self->vector));
    /* A host vector keeps its storage for life. */
    MUST(VecGetArray(self->vector, &cells));
    self->cells = cells;
    MUST(VecRestoreArray(self->vector, &cells));
    for (int f = 0; f < FIELDS; f++)
        self->base.field[f] = self->cells + FIELDS * WIDTH * (1 + side + side * side) + f;
    return self;
}

static void run_local_to_local(void *state)
{
    const dmda_exchange *self = state;

    MUST(DMLocalToLocalBegin(self->grid, self->vector, INSERT_VALUES, self->vector));
    MUST(DMLocalToLocalEnd(self->grid, self->vector, INSERT_VALUES, self->vector));
}

/* The DMDA's scatter also copies each owned point onto itself. This star forest, which is what the
 * scatter runs on, holds the ghost points alone. */
static dmda_exchange *open_ghosts_only(exchange_case shape)
{
    dmda_exchange *self = open_dmda(shape);
    const PetscInt side = shape.edge + 2 * WIDTH, stride[3] = {1, side, side * side};
    const PetscInt across = shape.edge * stride[shape.axis];
    PetscInt count[3] = {shape.edge, shape.edge, shape.edge}, *ghost = NULL, leaves = 0;
    PetscSFNode *owner = NULL;

    count[shape.axis] = WIDTH;
    const PetscInt face = count[0] * count[1] * count[2];
    MUST(PetscMalloc1(2 * (size_t)face, &ghost));
    MUST(PetscMalloc1(2 * (size_t)face, &owner));
    for (int end = 0; end < 2; end++)
        for (PetscInt n = 0; n < face; n++, leaves++) {
            PetscInt at[3] = {n % count[0], n / count[0] % count[1], n / count[0] / count[1]};
            at[shape.axis] += end ? shape.edge : -WIDTH;
            ghost[leaves] =
                at[0] + WIDTH + (at[1] + WIDTH) * stride[1] + (at[2] + WIDTH) * stride[2];
            owner[leaves].rank = exchange_neighbour(end);
            owner[leaves].index = ghost[leaves] + (end ? -across : across);
        }
    MUST(PetscSFCreate(PETSC_COMM_WORLD, &self->ghosts));
    MUST(PetscSFSetGraph(self->ghosts, side * side * side, leaves, ghost, PETSC_OWN_POINTER, owner,
                         PETSC_OWN_POINTER));
    MUST(PetscSFSetUp(self->ghosts));
    MPI_Type_contiguous(FIELDS, MPIU_SCALAR, &self->point);
    MPI_Type_commit(&self->point);
    return self;
}

static void run_ghosts_only(void *state)
{
    const dmda_exchange *self = state;

    MUST(PetscSFBcastBegin(self->ghosts, self->point, self->cells, self->cells, MPI_REPLACE));
    MUST(PetscSFBcastEnd(self->ghosts, self->point, self->cells, self->cells, MPI_REPLACE));
}

int dmda_programs(exchange_case shape, bench_program programs[])
{
    programs[0] = exchange_program("petsc_dmda", run_local_to_local, open_dmda(shape));
    programs[1] = exchange_program("petsc_sf", run_ghosts_only, open_ghosts_only(shape));
    return DMDA_CONTENDERS;
}

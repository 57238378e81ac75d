/* VecScatter from a parallel vector to a sequential one, as PETSc's manual sets it up. */
#include "src/irregular/access.h"

#include <petscvec.h>
#include <stdlib.h>

#define MUST(call) PetscCallAbort(PETSC_COMM_WORLD, call)

typedef struct {
    accessor base;
    Vec vector, list;
    VecScatter scatter;
} petsc_access;

static void gather(void *state)
{
    const petsc_access *self = state;

    MUST(VecScatterBegin(self->scatter, self->vector, self->list, INSERT_VALUES, SCATTER_FORWARD));
    MUST(VecScatterEnd(self->scatter, self->vector, self->list, INSERT_VALUES, SCATTER_FORWARD));
}

static void scatter_add(void *state)
{
    const petsc_access *self = state;

    MUST(VecScatterBegin(self->scatter, self->list, self->vector, ADD_VALUES, SCATTER_REVERSE));
    MUST(VecScatterEnd(self->scatter, self->list, self->vector, ADD_VALUES, SCATTER_REVERSE));
}

static void close_petsc(void *state)
{
    petsc_access *self = state;

    MUST(VecScatterDestroy(&self->scatter));
    MUST(VecDestroy(&self->vector));
    MUST(VecDestroy(&self->list));
    free(self->base.vector);
    free(self->base.list);
    free(self);
}

accessor *petsc_open(const pattern *p)
{
    petsc_access *self = bench_alloc(sizeof *self);
    PetscInt *index = NULL;
    IS listed = NULL;

    self->base = (accessor){"petsc",
                            bench_alloc((size_t)p->owned * sizeof(double)),
                            bench_alloc((size_t)p->count * sizeof(double)),
                            gather,
                            scatter_add,
                            close_petsc};
    MUST(PetscMalloc1(p->count, &index));
    for (int64_t k = 0; k < p->count; k++)
        index[k] = (PetscInt)p->index[k];
    MUST(VecCreateMPIWithArray(PETSC_COMM_WORLD, 1, (PetscInt)p->owned, PETSC_DECIDE,
                               self->base.vector, &self->vector));
    MUST(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, (PetscInt)p->count, self->base.list,
                               &self->list));
    MUST(ISCreateGeneral(PETSC_COMM_SELF, (PetscInt)p->count, index, PETSC_OWN_POINTER, &listed));
    MUST(VecScatterCreate(self->vector, listed, self->list, NULL, &self->scatter));
    MUST(VecScatterSetUp(self->scatter));
    MUST(ISDestroy(&listed));
    return &self->base;
}

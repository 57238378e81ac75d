/* Gathers and scatters through random indices, which are new in every call or stay the same. */
#include "src/idioms/idiom.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const idiom *it;
    int n, cells; /* of the list and of the indexed array, on each rank */
    bool changing;
    hpf_array *list, *indexed, *index;
    /* The plain form's arrays, and its buffers. */
    double *listed, *table, *sorted, *asked_values;
    int32_t *global, *slot, *wanted, *asked;
    int *counts; /* to send, then to receive; each with its displacements */
    int asked_count;
} lookup;

/* Sort the list by owner, and tell the owners their local indices. */
static void inspect(lookup *l)
{
    const int ranks = l->it->ranks;
    int *sent = l->counts, *received = l->counts + 2 * ranks, *next = l->counts + 4 * ranks;
    const uint32_t cells = (uint32_t)l->cells;

    memset(sent, 0, (size_t)ranks * sizeof *sent);
    for (int k = 0; k < l->n; k++)
        sent[l->slot[k] = (int32_t)((uint32_t)l->global[k] / cells)]++;
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    l->asked_count = 0;
    for (int r = 0, at = 0; r < ranks; at += sent[r], l->asked_count += received[r], r++) {
        next[r] = sent[ranks + r] = at;
        received[ranks + r] = l->asked_count;
    }
    for (int k = 0, n = l->n; k < n; k++) {
        const int owner = l->slot[k], slot = next[owner]++;
        l->wanted[slot] = l->global[k] - owner * (int32_t)cells;
        l->slot[k] = slot;
    }
    MPI_Alltoallv(l->wanted, sent, sent + ranks, MPI_INT, l->asked, received, received + ranks,
                  MPI_INT, MPI_COMM_WORLD);
}

static void gather_plainly(void *state)
{
    lookup *l = state;
    const int ranks = l->it->ranks, *sent = l->counts, *received = l->counts + 2 * ranks;

    if (l->changing)
        inspect(l);
    for (int k = 0; k < l->asked_count; k++)
        l->asked_values[k] = l->table[l->asked[k]];
    MPI_Alltoallv(l->asked_values, received, received + ranks, MPI_DOUBLE, l->sorted, sent,
                  sent + ranks, MPI_DOUBLE, MPI_COMM_WORLD);
    for (int k = 0; k < l->n; k++)
        l->listed[k] = l->sorted[l->slot[k]];
}

static void scatter_plainly(void *state)
{
    lookup *l = state;
    const int ranks = l->it->ranks, *sent = l->counts, *received = l->counts + 2 * ranks;

    if (l->changing)
        inspect(l);
    for (int k = 0; k < l->n; k++)
        l->sorted[l->slot[k]] = l->listed[k];
    MPI_Alltoallv(l->sorted, sent, sent + ranks, MPI_DOUBLE, l->asked_values, received,
                  received + ranks, MPI_DOUBLE, MPI_COMM_WORLD);
    for (int k = 0; k < l->asked_count; k++)
        l->table[l->asked[k]] += l->asked_values[k];
}

/* Both forms take the indices for new ones, though neither spends time on changing them. */
static void gather(void *state)
{
    const lookup *l = state;

    if (l->changing)
        hpf_array_mark_written(l->index);
    hpf_gather(l->list, l->indexed, &(hpf_indices){.index = {l->index}});
}

static void scatter(void *state)
{
    const lookup *l = state;

    if (l->changing)
        hpf_array_mark_written(l->index);
    hpf_scatter(l->indexed, l->list, &(hpf_indices){.index = {l->index}}, HPF_SUM);
}

static void reset(const lookup *l)
{
    for (int k = 0; k < l->n; k++)
        l->listed[k] = k % 13;
    for (int k = 0; k < l->cells; k++)
        l->table[k] = l->it->rank + k % 1000;
    memcpy(hpf_array_view(l->list).data, l->listed, (size_t)l->n * sizeof(double));
    memcpy(hpf_array_view(l->indexed).data, l->table, (size_t)l->cells * sizeof(double));
}

static void compare(const idiom *it, int n, int cells, bool scatters, bool changing)
{
    lookup l = {.it = it,
                .n = it->small ? 50 : n / it->ranks,
                .cells = it->small ? 20 : cells / it->ranks,
                .changing = changing};
    const hpf_index listed = (hpf_index)l.n * it->ranks, indexed = (hpf_index)l.cells * it->ranks;
    void (*library)(void *) = scatters ? scatter : gather;
    void (*plain)(void *) = scatters ? scatter_plainly : gather_plainly;
    uint64_t state = (uint64_t)it->rank + 1;

    l.list = idiom_array(it, HPF_DOUBLE, 1, &listed, "(BLOCK)", NULL);
    l.index = idiom_array(it, HPF_INT32, 1, &listed, "(BLOCK)", NULL);
    l.indexed = idiom_array(it, HPF_DOUBLE, 1, &indexed, "(BLOCK)", NULL);
    l.listed = bench_alloc((size_t)(2 * l.n + l.cells + listed) * sizeof(double));
    l.sorted = l.listed + l.n;
    l.table = l.sorted + l.n;
    l.asked_values = l.table + l.cells;
    l.global = bench_alloc((size_t)(3 * l.n + listed) * sizeof(int32_t));
    l.slot = l.global + l.n;
    l.wanted = l.slot + l.n;
    l.asked = l.wanted + l.n;
    l.counts = bench_alloc(5 * (size_t)it->ranks * sizeof(int));
    for (int k = 0; k < l.n; k++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        l.global[k] = (int32_t)((hpf_index)(state >> 33) % indexed);
    }
    memcpy(hpf_array_view(l.index).data, l.global, (size_t)l.n * sizeof(int32_t));
    hpf_array_promise_to_mark(l.index);
    inspect(&l);
    reset(&l);
    idiom_compare(it, library, plain, &l);
    reset(&l);
    library(&l);
    plain(&l);
    bench_check(
        memcmp(hpf_array_view(l.list).data, l.listed, (size_t)l.n * sizeof(double)) == 0 &&
            memcmp(hpf_array_view(l.indexed).data, l.table, (size_t)l.cells * sizeof(double)) == 0,
        it->name);
    free(l.listed);
    free(l.global);
    free(l.counts);
}

IDIOM(indices_gather_new)
{
    compare(it, 1 << 21, 1 << 21, false, true);
}

IDIOM(indices_scatter_new)
{
    compare(it, 1 << 21, 1 << 21, true, true);
}

IDIOM(indices_gather_new_small)
{
    compare(it, 1 << 15, 1 << 15, false, true);
}

IDIOM(indices_scatter_new_small)
{
    compare(it, 1 << 15, 1 << 15, true, true);
}

IDIOM(indices_gather_same)
{
    compare(it, 1 << 21, 1 << 21, false, false);
}

IDIOM(indices_scatter_same)
{
    compare(it, 1 << 21, 1 << 21, true, false);
}

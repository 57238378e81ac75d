#include "src/irregular/access.h"

#include "mesh/mesh.h"

#include <mpi.h>
#include <stdlib.h>

/* Nodes that are near in space are near in number, as after a bandwidth-reducing ordering. */
enum { ORDERED_WINDOW = 1024 };

int64_t *pattern_ghosts(const pattern *p, int64_t *count)
{
    const int64_t all = p->owned * p->ranks;
    bool *listed = bench_alloc((size_t)all);
    int64_t *ghosts = bench_alloc((size_t)(p->count < all ? p->count : all) * sizeof *ghosts);

    for (int64_t k = 0; k < p->count; k++)
        listed[p->index[k]] = true;
    *count = 0;
    for (int64_t i = 0; i < all; i++)
        if (listed[i] && (i < p->rank * p->owned || i >= (p->rank + 1) * p->owned))
            ghosts[(*count)++] = i;
    free(listed);
    return ghosts;
}

pattern pattern_make(pattern_kind kind, int side)
{
    pattern p = {.owned = (int64_t)side * side * side};

    MPI_Comm_rank(MPI_COMM_WORLD, &p.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &p.ranks);
    const mesh m = {{side, side, (int64_t)side * p.ranks},
                    kind == PATTERN_SHUFFLED ? p.owned * p.ranks : ORDERED_WINDOW};
    p.count = p.owned * 2 * EDGES_PER_NODE;
    p.index = bench_alloc((size_t)p.count * sizeof *p.index);
    for (int64_t n = 0; n < p.owned; n++)
        mesh_edges(&m, p.rank * p.owned + n, p.index + n * 2 * EDGES_PER_NODE);
    if (kind != PATTERN_GHOSTS)
        return p;

    pattern ghosts = p;
    ghosts.index = pattern_ghosts(&p, &ghosts.count);
    ghosts.only_ghosts = true;
    free(p.index);
    return ghosts;
}

void access_check(const pattern *p, accessor *way)
{
    double *all_sums = bench_alloc((size_t)(p->owned * p->ranks) * sizeof *all_sums);
    double *sums = bench_alloc((size_t)p->owned * sizeof *sums);
    bool right = true;

    for (int64_t i = 0; i < p->owned; i++)
        way->vector[i] = (double)(p->rank * p->owned + i);
    way->gather(way);
    for (int64_t k = 0; k < p->count; k++) {
        right &= way->list[k] == (double)p->index[k];
        all_sums[p->index[k]] += way->list[k] = (double)(k % 101);
    }
    MPI_Reduce_scatter_block(all_sums, sums, (int)p->owned, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    way->scatter_add(way);
    for (int64_t i = 0; i < p->owned; i++)
        right &= way->vector[i] == (double)(p->rank * p->owned + i) + sums[i];
    bench_check(right, way->name);
    free(all_sums);
    free(sums);
}

/* A loop over the edges of a mesh, here a ring, whose nodes are divided among the processes. */
#include <hpfrt.h>
#include <stdio.h>

enum { NODES = 12 };

int main(int argc, char **argv)
{
    hpf_context *context;
    hpf_map *nodes;
    hpf_irregular_halo *halo;
    hpf_array *values, *changes;
    hpf_index ends[2 * NODES], edges = 0;
    double found[4];

    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 1, &(hpf_bounds){0, NODES - 1}, "(BLOCK)", &nodes);
    for (int e = hpf_context_rank(context); e < NODES; e += hpf_context_size(context), edges++) {
        ends[2 * edges] = e;
        ends[2 * edges + 1] = (e + 1) % NODES;
    }

    /* The ends become local indices. Other processes' nodes get ghosts after this one's own. */
    hpf_irregular_halo_create(nodes, 2 * edges, ends, ends, &halo);
    hpf_array_create(nodes, HPF_DOUBLE, &(hpf_array_options){.irregular_halo = halo}, &values);
    hpf_array_create(nodes, HPF_DOUBLE, &(hpf_array_options){.irregular_halo = halo}, &changes);
    const hpf_view mine = hpf_array_view(values);
    double *u = mine.data, *change = hpf_array_view(changes).data;
    for (hpf_index i = 0; i < mine.count[0]; i++)
        u[i] = (double)(mine.first[0] + i);

    hpf_reflect(1, &values, NULL); /* from the owners to the ghosts */
    for (hpf_index e = 0; e < edges; e++) {
        const hpf_index from = ends[2 * e], to = ends[2 * e + 1];
        const double flux = u[to] - u[from];
        change[from] += flux;
        change[to] -= flux;
    }
    hpf_reduce_shadow(1, &changes, NULL, HPF_SUM); /* from the ghosts into the owners */

    hpf_join(found, HPF_EVERY_RANK, changes, &(hpf_range){0, 3, 1}, NULL);
    if (hpf_context_rank(context) == 0)
        printf("change(0:3) = %g %g %g %g\n", found[0], found[1], found[2], found[3]);
    hpf_finalize(&context);
    return MPI_Finalize();
}

/* A halo exchange on the program's own array, which keeps its layout and its loops. */
#include <hpfrt.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const hpf_index n = 100;
    hpf_context *context;
    hpf_map *line;
    hpf_array *wrapped;

    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    const int rank = hpf_context_rank(context), ranks = hpf_context_size(context);

    /* The program divides the points itself, and keeps one ghost cell at each end. */
    const hpf_index first = rank * n / ranks, count = (rank + 1) * n / ranks - first;
    double *u = calloc((size_t)count + 2, sizeof *u);
    for (hpf_index i = 1; i <= count; i++)
        u[i] = first + i - 1 < n / 2 ? 1 : 0;

    hpf_map_from_local(context, 1, &(hpf_bounds){first, first + count - 1}, &line);
    hpf_array_wrap(line, HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}}}, u, NULL, &wrapped);
    hpf_reflect(1, &wrapped, &(hpf_halo){.periodic = {true}});

    /* The step goes down once, and up again across the periodic end. */
    double sum = 0;
    for (hpf_index i = 1; i <= count; i++)
        sum += (u[i + 1] - u[i]) * (u[i + 1] - u[i]);
    hpf_reduce_scalars(context, 1, &(hpf_scalars){.data = &sum, .type = HPF_DOUBLE, .op = HPF_SUM});
    if (rank == 0)
        printf("sum = %g\n", sum);

    hpf_finalize(&context);
    free(u);
    return MPI_Finalize();
}

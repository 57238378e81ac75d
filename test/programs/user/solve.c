/* laplacian(u) - 4 u = 8 on a torus, whose solution is -2. */
#include <hpfrt_solve.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    hpf_context *context;
    hpf_map *map;
    hpf_array *u;
    hpf_poisson *poisson;
    double value = 8;

    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 2, (hpf_bounds[]){{1, 8}, {1, 8}}, "(*, BLOCK)", &map);
    hpf_array_create(map, HPF_DOUBLE, NULL, &u);
    hpf_fill(u, NULL, &value);
    hpf_poisson_create(u, &(hpf_poisson_options){.shift = 4}, &poisson);
    hpf_poisson_solve(poisson, u, u, NULL);
    hpf_get(u, (hpf_index[]){3, 8}, &value);
    if (hpf_context_rank(context) == 0)
        printf("u = %.6f\n", value);
    hpf_finalize(&context);
    return MPI_Finalize();
}

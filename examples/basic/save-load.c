/* Save a matrix as matrix.npy, which NumPy reads too, and load it into another distribution. */
#include <hpfrt.h>
#include <hpfrt/kernel.h>
#include <stdio.h>

static void number(const hpf_box *box)
{
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i, j), { HPF_AT(a, i, j) = (double)(100 * i + j); });
}

int main(int argc, char **argv)
{
    const hpf_bounds bounds[] = {{0, 29}, {0, 19}};
    hpf_context *context;
    hpf_map *by_columns, *by_rows;
    hpf_array *a, *b;
    double element;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 2, bounds, "(*, BLOCK)", &by_columns);
    hpf_map_create(context, 2, bounds, "(CYCLIC, *)", &by_rows);
    hpf_array_create(by_columns, HPF_DOUBLE, NULL, &a);
    hpf_array_create(by_rows, HPF_DOUBLE, NULL, &b);
    hpf_loop_run(&(hpf_loop){.kernel = number, .use = {HPF_WRITES(a)}});

    hpf_save("matrix.npy", a, NULL);
    hpf_load(b, NULL, "matrix.npy", NULL);

    hpf_get(b, (hpf_index[]){3, 4}, &element);
    if (hpf_context_rank(context) == 0)
        printf("b(3, 4) = %g\n", element);
    hpf_finalize(&context);
    return MPI_Finalize();
}

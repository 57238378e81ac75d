/* The transpose of a matrix whose columns are divided among the processes. */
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
    hpf_context *context;
    hpf_map *tall, *wide;
    hpf_array *a, *b;
    double element;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 2, (hpf_bounds[]){{1, 60}, {1, 40}}, "(*, BLOCK)", &tall);
    hpf_map_create(context, 2, (hpf_bounds[]){{1, 40}, {1, 60}}, "(*, BLOCK)", &wide);
    hpf_array_create(tall, HPF_DOUBLE, NULL, &a);
    hpf_array_create(wide, HPF_DOUBLE, NULL, &b);

    hpf_loop_run(&(hpf_loop){.kernel = number, .use = {HPF_WRITES(a)}});
    hpf_transpose(b, a, NULL);

    hpf_get(b, (hpf_index[]){2, 5}, &element);
    if (hpf_context_rank(context) == 0)
        printf("b(2, 5) = %g\n", element);
    hpf_finalize(&context);
    return MPI_Finalize();
}

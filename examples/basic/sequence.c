/* Two loops recorded as one step, which the library takes through the cache tile by tile. */
#include <hpfrt.h>
#include <hpfrt/kernel.h>
#include <stdio.h>

static void diffuse(const hpf_box *box)
{
    HPF_FIELDS(box, double, next, u);
    HPF_FOR(box, (i, j), {
        HPF_AT(next, i, j) = 0.2 * (HPF_AT(u, i, j) + HPF_AT(u, i - 1, j) + HPF_AT(u, i + 1, j) +
                                    HPF_AT(u, i, j - 1) + HPF_AT(u, i, j + 1));
    });
}

int main(int argc, char **argv)
{
    const hpf_boundary periodic = {.kind = HPF_PERIODIC};
    hpf_context *context;
    hpf_map *plate;
    hpf_array *u[2];
    hpf_sequence *two_steps;
    double total;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 2, (hpf_bounds[]){{1, 1000}, {1, 1000}}, "(*, BLOCK)", &plate);
    for (int n = 0; n < 2; n++) {
        hpf_array_create(plate, HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}, {1, 1}}},
                         &u[n]);
        hpf_array_set_boundary(u[n], HPF_EVERY_DIM, HPF_BOTH_SIDES, &periodic);
    }
    hpf_put(u[0], (hpf_index[]){1, 1}, &(double){1});

    const hpf_loop there_and_back[] = {
        {.kernel = diffuse, .use = {HPF_WRITES(u[1]), HPF_READS_AT(u[0], "star(1)")}},
        {.kernel = diffuse, .use = {HPF_WRITES(u[0]), HPF_READS_AT(u[1], "star(1)")}}};
    hpf_sequence_create(2, there_and_back, NULL, &two_steps);
    hpf_sequence_run(two_steps, 20);

    /* The heat has spread over the edges of the plate, and none is lost. */
    hpf_reduce(1, &(hpf_reduction){.result = &total, .array = u[0], .op = HPF_SUM});
    if (hpf_context_rank(context) == 0)
        printf("total = %.12f\n", total);
    hpf_finalize(&context);
    return MPI_Finalize();
}

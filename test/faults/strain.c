/* strain EDGE [die | FILE]: transpose a matrix and check it. Then save it, or let the last rank be
 * killed in the middle of the next exchange. */
#include <hpfrt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Number the elements, or count those that are not the numbered ones transposed. */
static int64_t visit(hpf_array *matrix, bool number)
{
    const hpf_view view = hpf_array_view(matrix);
    int64_t wrong = 0;

    for (hpf_index j = view.first[1]; j < view.first[1] + view.count[1]; j++) {
        double *column = (double *)view.data + (j - view.first[1]) * view.stride[1];
        for (hpf_index i = 0; i < view.count[0]; i++)
            if (number)
                column[i] = (double)(i + j * view.count[0]);
            else
                wrong += column[i] != (double)(j + i * view.count[0]);
    }
    return wrong;
}

static void save(hpf_context *context, const char *path, const hpf_array *matrix)
{
    hpf_file *file = NULL;

    hpf_file_create(context, path, &(hpf_file_options){.no_xdmf = true}, &file);
    hpf_file_write(file, strstr(path, ".npy") ? NULL : "a", matrix, NULL);
    hpf_file_close(&file);
}

int main(int argc, char **argv)
{
    const hpf_index edge = strtol(argv[1], NULL, 10);
    hpf_context *context = NULL;
    hpf_map *map = NULL;
    hpf_array *a = NULL, *b = NULL;
    hpf_schedule *transpose = NULL;
    hpf_plan *plan = NULL;
    hpf_stats stats;

    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 2, (hpf_bounds[]){{0, edge - 1}, {0, edge - 1}}, "(*, BLOCK)", &map);
    hpf_array_create(map, HPF_DOUBLE, NULL, &a);
    hpf_array_create(map, HPF_DOUBLE, NULL, &b);
    visit(a, true);
    hpf_schedule_transpose(map, map, NULL, &transpose);
    hpf_plan_create(context, &plan);
    hpf_plan_add(plan, transpose, b, a, HPF_COPY);
    hpf_plan_run(plan);
    int64_t wrong = visit(b, false);
    hpf_reduce_scalars(
        context, 1, &(hpf_scalars){.data = &wrong, .count = 1, .type = HPF_INT64, .op = HPF_SUM});
    hpf_stats_get(context, &stats);
    if (hpf_context_rank(context) == 0)
        printf("wrong = %lld\nbytes_mpi = %lld\n", (long long)wrong, (long long)stats.bytes_mpi);

    if (argc > 2 && strcmp(argv[2], "die") == 0) {
        printf("process = %ld\n", (long)getpid());
        fflush(stdout);
        hpf_barrier(context);
        for (;;) {
            hpf_plan_begin(plan);
            if (hpf_context_rank(context) == hpf_context_size(context) - 1)
                raise(SIGKILL);
            hpf_plan_end(plan);
        }
    }
    if (argc > 2)
        save(context, argv[2], b);
    hpf_finalize(&context);
    return MPI_Finalize();
}

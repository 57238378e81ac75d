/* y(k) = x(index(k)), wherever those elements of x are. */
#include <hpfrt.h>
#include <hpfrt/kernel.h>
#include <stdio.h>

enum { N = 10 };

static void start(const hpf_box *box)
{
    HPF_FIELDS(box, int64_t, x, index);
    HPF_FOR(box, (k), {
        HPF_AT(x, k) = k * k;
        HPF_AT(index, k) = 7 * k % N == 0 ? N : 7 * k % N;
    });
}

int main(int argc, char **argv)
{
    hpf_context *context;
    hpf_map *line;
    hpf_array *x, *y, *index;
    int64_t found[4];

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 1, &(hpf_bounds){1, N}, "(BLOCK)", &line);
    hpf_array_create(line, HPF_INT64, NULL, &x);
    hpf_array_create(line, HPF_INT64, NULL, &y);
    hpf_array_create(line, HPF_INT64, NULL, &index);
    hpf_loop_run(&(hpf_loop){.kernel = start, .use = {HPF_WRITES(x), HPF_WRITES(index)}});

    /* The first call works out who sends what. Later ones reuse that until `index` changes. */
    hpf_gather(y, x, &(hpf_indices){.index = {index}});

    hpf_join(found, HPF_EVERY_RANK, y, &(hpf_range){1, 4, 1}, NULL);
    if (hpf_context_rank(context) == 0)
        printf("y(1:4) = %d %d %d %d\n", (int)found[0], (int)found[1], (int)found[2],
               (int)found[3]);
    hpf_finalize(&context);
    return MPI_Finalize();
}

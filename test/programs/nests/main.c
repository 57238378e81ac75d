/* Runs the kernels of each expansion that nests.sh has linked in, and prints what they give. */
#include <hpfrt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#ifndef VARIANTS
#define VARIANTS X(serial)
#endif

#define X(suffix)                                                                                  \
    void number_##suffix(const hpf_box *), combine_##suffix(const hpf_box *),                      \
        factorial_##suffix(const hpf_box *), count_##suffix(const hpf_box *);
VARIANTS
#undef X

static const struct {
    const char *name;
    hpf_kernel number, combine, factorial, count;
} variants[] = {
#define X(suffix) {#suffix, number_##suffix, combine_##suffix, factorial_##suffix, count_##suffix},
    VARIANTS};

static int64_t reduce_over(hpf_context *context, int ndims, const char *format, hpf_kernel kernel,
                           hpf_op op)
{
    hpf_map *map;
    int64_t result = 0;

    hpf_map_create(context, ndims, (hpf_bounds[]){{1, 10}, {1, 2}, {1, 3}, {1, 4}}, format, &map);
    hpf_loop_run(&(hpf_loop){.kernel = kernel,
                             .home = map,
                             .reduction = {{.data = &result, .type = HPF_INT64, .op = op}}});
    return result;
}

static void try_variant(hpf_context *context, size_t v, hpf_order order, hpf_memory memory)
{
    const hpf_array_options options = {.shadow = {[2] = {1, 1}}, .order = order, .memory = memory};
    double weight = 0.5, sum = 0, stored = 0;
    float top = 0;
    int64_t low = 0;
    hpf_map *map;
    hpf_array *u, *next;

    hpf_map_create(context, 3, (hpf_bounds[]){{1, 19}, {1, 4}, {0, 9}}, "(*, *, BLOCK)", &map);
    hpf_array_create(map, HPF_DOUBLE, &options, &u);
    hpf_array_create(map, HPF_DOUBLE, &options, &next);
    hpf_loop_run(&(hpf_loop){.kernel = variants[v].number, .use = {HPF_WRITES(u)}});
    hpf_loop_run(&(hpf_loop){.kernel = variants[v].combine,
                             .argument = &weight,
                             .section = (hpf_range[]){HPF_ALL, HPF_ALL, {1, 8, 1}},
                             .use = {HPF_WRITES(next), HPF_READS_AT(u, "(0,0,-1) (0,0,1)")},
                             .reduction = {{.data = &sum, .type = HPF_DOUBLE, .op = HPF_SUM},
                                           {.data = &top, .type = HPF_FLOAT, .op = HPF_MAX},
                                           {.data = &low, .type = HPF_INT64, .op = HPF_MIN}}});
    hpf_reduce(1, &(hpf_reduction){.result = &stored, .array = next, .op = HPF_SUM});
    const int64_t product = reduce_over(context, 1, "(BLOCK)", variants[v].factorial, HPF_PRODUCT);
    const int64_t count = reduce_over(context, 4, "(*, *, *, BLOCK)", variants[v].count, HPF_SUM);
    if (hpf_context_rank(context) == 0)
        printf("%s = %g %g %.4f %" PRId64 " %" PRId64 " %" PRId64 "\n", variants[v].name, sum,
               stored, top, low, product, count);
}

/* Both kernels take a type of the right size and the wrong class, and abort. */
static void mistake_types(hpf_context *context, bool in_reduction)
{
    double real = 0;
    hpf_map *map;
    hpf_array *integers;

    hpf_map_create(context, in_reduction ? 1 : 3, (hpf_bounds[]){{1, 4}, {1, 4}, {1, 4}},
                   in_reduction ? "(BLOCK)" : "(*, *, BLOCK)", &map);
    hpf_array_create(map, HPF_INT64, NULL, &integers);
    hpf_loop_run(
        &(hpf_loop){.kernel = in_reduction ? variants[0].factorial : variants[0].number,
                    .use = {HPF_WRITES(integers)},
                    .reduction = {{.data = &real, .type = HPF_DOUBLE, .op = HPF_PRODUCT}}});
}

/* Arguments: the variants to run. Those after "--last" get arrays in C's order, and those after
 * "--device" get arrays on the GPU. */
int main(int argc, char **argv)
{
    hpf_context *context;
    bool last = false, device = false;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    for (int a = 1; a < argc; a++) {
        last |= strcmp(argv[a], "--last") == 0;
        device |= strcmp(argv[a], "--device") == 0;
        if (strcmp(argv[a], "--wrong-field") == 0 || strcmp(argv[a], "--wrong-partial") == 0)
            mistake_types(context, strcmp(argv[a], "--wrong-partial") == 0);
        for (size_t v = 0; v < sizeof variants / sizeof *variants; v++)
            if (strcmp(argv[a], variants[v].name) == 0)
                try_variant(context, v, last ? HPF_LAST_FASTEST : HPF_FIRST_FASTEST,
                            device ? HPF_DEVICE : HPF_HOST);
    }
    hpf_finalize(&context);
    return MPI_Finalize();
}

#include "solve/iterative/vectors.h"

#include "solve/base/layout.h"

#include <math.h>
#include <stdlib.h>

static hpf_status make_rows(hpfs_vectors *vectors, const hpf_map *map, const char *call)
{
    hpf_context *context = hpf_map_context(map);
    const int size = hpf_context_size(context);
    hpf_status status = HPF_SUCCESS;
    hpf_index *sizes = hpfs_allocate(size, sizeof *sizes, &status), total = 0;

    for (int rank = 0; sizes && rank < size; rank++) {
        hpf_part part = {0};
        hpf_map_part(map, rank, &part);
        if (rank == hpf_context_rank(context)) {
            vectors->first = total;
            /* The copies of a part must draw the same values. */
            for (int d = 0; d < HPF_MAX_DIMS; d++)
                vectors->seed = fmod(1000003 * vectors->seed + fabs((double)part.first[d]), 1e9);
            vectors->seed *= 1000003;
        }
        total += sizes[rank] = part.elements;
    }
    status = hpfs_agree(context, call, status);
    if (status == HPF_SUCCESS)
        status = hpf_map_create_struct(
            context, 1, &(hpf_bounds){0, total - 1},
            &(hpf_distribution){.dim = {{.format = HPF_GEN_BLOCK, .parts = size, .sizes = sizes}}},
            &vectors->rows);
    free(sizes);
    return status;
}

hpf_status hpfs_vectors_fit(hpfs_vectors *vectors, const hpf_map *map, const char *call)
{
    if (hpf_map_equal(vectors->map, map))
        return HPF_SUCCESS;
    hpf_map_destroy(&vectors->map);
    hpf_map_destroy(&vectors->rows);
    vectors->copies = hpf_map_inquire(map).copies;
    vectors->seed = 0;
    HPFS_PASS(make_rows(vectors, map, call));
    return hpfs_map_copy(map, &vectors->map);
}

static hpf_status make_memory_marker(hpfs_vectors *vectors, hpf_context *context, hpf_memory memory)
{
    hpf_map *everywhere = NULL;

    HPFS_PASS(hpf_map_create(context, 1, &(hpf_bounds){0, 0}, "(*)", &everywhere));
    const hpf_status status = hpf_array_create(
        everywhere, HPF_INT32, &(hpf_array_options){.name = "vectors", .memory = memory},
        &vectors->memory_marker);
    hpf_map_destroy(&everywhere);
    return status;
}

hpf_status hpfs_vectors_create(hpfs_vectors *vectors, const hpf_array *like, unsigned wanted)
{
    static const char *const names[HPFS_VECTORS] = {
        "Krylov solution", "Krylov first guess",    "Krylov right-hand side",
        "Krylov residual", "Krylov direction",      "Krylov image of direction",
        "Krylov image",    "Krylov preconditioned", "Krylov shadow residual"};
    const hpf_map *map = hpf_array_map(like);
    const hpf_type type = hpf_array_type(like);
    const hpf_array_options given = hpf_array_options_of(like);

    *vectors = (hpfs_vectors){
        .kernels = &(*HPFS_TABLE_FOR(given.memory, hpfs_vector_table))[type == HPF_DOUBLE],
        .elements = (double)hpf_map_inquire(map).elements};
    HPFS_PASS(hpfs_vectors_fit(vectors, map, "hpf_krylov_create"));
    HPFS_PASS(make_memory_marker(vectors, hpf_map_context(map), given.memory));
    for (int v = 0; v < HPFS_VECTORS; v++)
        if (wanted >> v & 1)
            HPFS_PASS(hpf_array_create(
                map, type,
                &(hpf_array_options){
                    .name = names[v], .order = given.order, .memory = given.memory, .dense = true},
                &vectors->array[v]));
    return HPF_SUCCESS;
}

void hpfs_vectors_free(hpfs_vectors *vectors)
{
    for (int v = 0; v < HPFS_VECTORS; v++)
        hpf_array_destroy(&vectors->array[v]);
    hpf_array_destroy(&vectors->memory_marker);
    hpf_map_destroy(&vectors->map);
    hpf_map_destroy(&vectors->rows);
}

/* Complete a loop that has its kernel, argument and reductions, and run it. A short list repeats
 * its first vector. */
static hpf_status run(const hpfs_vectors *vectors, hpf_loop *loop, int count,
                      const hpfs_vector list[], unsigned stored)
{
    hpfs_vector_argument *with = loop->argument;

    with->first = vectors->first;
    for (int n = 0; n < 2 * HPFS_MOST_PRODUCTS; n++)
        with->vector[n] =
            n < count ? hpf_array_access(vectors->array[list[n]]).data : *with->vector;
    loop->home = vectors->rows;
    loop->use[0] = (hpf_use)HPF_READS_AT(vectors->memory_marker, "*");
    loop->name = stored ? "Krylov update" : "Krylov products";
    HPFS_PASS(hpf_loop_run(loop));
    for (int n = 0; n < count; n++)
        if (stored >> n & 1)
            hpf_array_stored(vectors->array[list[n]]);
    return HPF_SUCCESS;
}

hpf_status hpfs_vectors_run(const hpfs_vectors *vectors, hpf_kernel kernel, int count,
                            const hpfs_vector list[], unsigned stored, double a, double b)
{
    hpf_loop loop = {.kernel = kernel, .argument = &(hpfs_vector_argument){.number = {a, b}}};
    return run(vectors, &loop, count, list, stored);
}

hpf_status hpfs_combine(const hpfs_vectors *vectors, hpfs_vector y, double a, hpfs_vector u,
                        double b, hpfs_vector v, double c)
{
    hpf_loop loop = {.kernel = vectors->kernels->combine,
                     .argument = &(hpfs_vector_argument){.number = {a, b, c}}};
    return run(vectors, &loop, 3, (hpfs_vector[]){y, u, v}, 1);
}

hpf_status hpfs_dot(const hpfs_vectors *vectors, int count, const hpfs_vector pairs[],
                    double products[])
{
    double sums[HPFS_MOST_PRODUCTS] = {0};
    hpf_loop loop = {.kernel = vectors->kernels->products,
                     .argument = &(hpfs_vector_argument){.first = 0}};

    for (int n = 0; n < HPFS_MOST_PRODUCTS; n++)
        loop.reduction[n] = (hpf_scalars){.data = &sums[n], .type = HPF_DOUBLE, .op = HPF_SUM};
    HPFS_PASS(run(vectors, &loop, 2 * count, pairs, 0));
    for (int n = 0; n < count; n++)
        products[n] = sums[n] / vectors->copies;
    return HPF_SUCCESS;
}

hpf_status hpfs_survey(const hpfs_vectors *vectors, hpfs_vector u, double scale,
                       hpfs_summary *summary)
{
    hpf_loop loop = {.kernel = vectors->kernels->survey,
                     .argument = &(hpfs_vector_argument){.number = {scale}},
                     .reduction = {{.data = &summary->largest, .type = HPF_DOUBLE, .op = HPF_MAX},
                                   {.data = &summary->mean, .type = HPF_DOUBLE, .op = HPF_SUM},
                                   {.data = &summary->norm, .type = HPF_DOUBLE, .op = HPF_SUM}}};

    HPFS_PASS(run(vectors, &loop, 1, &u, 0));
    summary->mean /= vectors->elements * vectors->copies;
    summary->norm = sqrt(summary->norm / vectors->copies);
    return HPF_SUCCESS;
}

#include "himeno/jacobi.h"

#include "common/checksum.h"
#include "common/device.h"

#define HPF_NEST_LAST_FASTEST
#include <hpfrt/kernel.h>

static void initialise(const hpf_box *box)
{
    for (int a = 0; a < ARRAYS; a++)
        for (hpf_index i = box->lo[0]; i <= box->hi[0]; i++)
            for (hpf_index j = box->lo[1]; j <= box->hi[1]; j++)
                initial_row(&HPF_AT(HPF_FIELD(box, a, float), i, j, box->lo[2]), box->argument, a,
                            i, j, box->lo[2], box->hi[2]);
}

/* Only p is read across a cut. */
static void make_arrays(struct jacobi *jacobi, const hpf_map *map)
{
    hpf_loop fill = {.kernel = initialise, .argument = &jacobi->problem, .name = "initialise"};
    const hpf_map_info grid = hpf_map_inquire(map);

    for (int a = 0; a < ARRAYS; a++) {
        const hpf_index width = a == P;
        hpf_array_options options = {.name = array_names[a],
                                     .order = HPF_LAST_FASTEST,
                                     .memory = jacobi->memory,
                                     .dense = jacobi->memory == HPF_DEVICE};

        for (int axis = 0; axis < grid.grid_axes; axis++)
            if (grid.grid_dim[axis] >= 0 && grid.grid_shape[axis] > 1)
                options.shadow[grid.grid_dim[axis]] = (hpf_width){width, width};
        hpf_array_create(map, HPF_FLOAT, &options, &jacobi->array[a]);
        fill.use[a] = (hpf_use)HPF_WRITES(jacobi->array[a]);
    }
    run_on_host(fill);
}

static void record_iteration(struct jacobi *jacobi)
{
    const int64_t *extent = jacobi->problem.extent;
    const hpf_range interior[] = {
        {1, extent[0] - 2, 1}, {1, extent[1] - 2, 1}, {1, extent[2] - 2, 1}};
    hpf_array *const p = jacobi->array[P], *const wrk2 = jacobi->array[WRK2];
    hpf_loop loops[] = {
        {.kernel = KERNEL_FOR(jacobi->memory, relax),
         .use = {HPF_WRITES(wrk2), HPF_READS_AT(p, "(-1:1,-1:1,0) (-1:1,0,-1:1) (0,-1:1,-1:1)")},
         .reduction = {{.data = &jacobi->gosa, .type = HPF_DOUBLE, .op = HPF_SUM}},
         .results_unread = jacobi->depth > 0,
         .section = interior,
         .name = "relax"},
        {.kernel = KERNEL_FOR(jacobi->memory, copy_back),
         .use = {HPF_WRITES(p), HPF_READS(wrk2)},
         .section = (hpf_range[]){interior[0], interior[1], HPF_ALL},
         .name = "copy_back"}};

    for (int a = A0; a < ARRAYS; a++)
        loops[0].use[a] = (hpf_use)HPF_READS(jacobi->array[a]);
    hpf_sequence_create(
        jacobi->depth ? 2 : 1, loops,
        &(hpf_sequence_options){.untiled = !jacobi->depth, .steps_per_pass = jacobi->depth},
        &jacobi->iteration);
}

/* Untiled, the copy is an array assignment, which stores past the caches. A GPU gets whole planes,
 * since its dense arrays then make one run of memory. */
void jacobi_iterate(const struct jacobi *jacobi, int iterations)
{
    const int64_t *extent = jacobi->problem.extent;
    const hpf_index rim = jacobi->memory == HPF_HOST;
    const hpf_range rows[] = {{1, extent[0] - 2, 1}, {rim, extent[1] - 1 - rim, 1}, HPF_ALL};

    if (jacobi->depth) {
        hpf_sequence_run(jacobi->iteration, iterations);
        return;
    }
    for (int n = 0; n < iterations; n++) {
        hpf_sequence_run(jacobi->iteration, 1);
        hpf_assign(jacobi->array[P], rows, jacobi->array[WRK2], rows);
    }
}

void jacobi_start(struct jacobi *jacobi, const char *distribution)
{
    const int64_t *extent = jacobi->problem.extent;
    const hpf_bounds bounds[] = {{0, extent[0] - 1}, {0, extent[1] - 1}, {0, extent[2] - 1}};
    hpf_map *map;

    hpf_map_create(jacobi->context, 3, bounds, distribution, &map);
    make_arrays(jacobi, map);
    hpf_map_destroy(&map);
    record_iteration(jacobi);
}

static void add_up(const hpf_box *box)
{
    const int64_t *extent = box->argument;
    HPF_FIELDS(box, float, p);

    /* The checksum wraps around, so it is added up unsigned. */
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, sum), (SUM, uint64_t, checksum)), {
        sum += (double)HPF_AT(p, i, j, k);
        checksum += checksum_term((i * extent[1] + j) * extent[2] + k, (double)HPF_AT(p, i, j, k));
    });
}

struct pressure jacobi_pressure(const struct jacobi *jacobi)
{
    struct problem problem = jacobi->problem;
    struct pressure pressure;

    run_on_host(
        (hpf_loop){.kernel = add_up,
                   .argument = problem.extent,
                   .use = {HPF_READS(jacobi->array[P])},
                   .reduction = {{.data = &pressure.sum, .type = HPF_DOUBLE, .op = HPF_SUM},
                                 {.data = &pressure.checksum, .type = HPF_INT64, .op = HPF_SUM}},
                   .name = "add_up"});
    return pressure;
}

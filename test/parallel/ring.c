/* The rings of ring.h. */
#include "parallel/ring.h"

#include "hpfrt/kernel.h"

hpf_map *ring_map(void)
{
    return map_on(job.size, 1, &(hpf_bounds){0, RING - 1}, "(BLOCK)");
}

hpf_array *ring_on(const hpf_map *map, double *memory)
{
    const hpf_array_options options = {.shadow = {{1, 1}}};
    hpf_array *array = NULL;

    ASSERT_OK(memory ? hpf_array_wrap(map, HPF_DOUBLE, &options, memory, NULL, &array)
                     : hpf_array_create(map, HPF_DOUBLE, &options, &array));
    ASSERT_OK(
        hpf_array_set_boundary(array, 0, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_PERIODIC}));
    return array;
}

static void number(const hpf_box *box)
{
    const double factor = *(const double *)box->argument;
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i), { HPF_AT(a, i) = factor * (double)i; });
}

void ring_number(hpf_array *a, double factor)
{
    ASSERT_OK(
        hpf_loop_run(&(hpf_loop){.kernel = number, .argument = &factor, .use = {HPF_WRITES(a)}}));
}

static void step(const hpf_box *box)
{
    HPF_FIELDS(box, double, to, from);
    HPF_FOR(box, (i), { HPF_AT(to, i) = HPF_AT(from, i - 1) + 2 * HPF_AT(from, i + 1); });
}

hpf_loop ring_step(hpf_array *to, hpf_array *from)
{
    return (hpf_loop){.kernel = step, .use = {HPF_WRITES(to), HPF_READS_AT(from, "star(1)")}};
}

bool ring_step_is_right(hpf_array *to, hpf_array *from)
{
    const hpf_loop loop = ring_step(to, from);
    double found[RING] = {0}, source[RING] = {0};
    bool right = hpf_loop_run(&loop) == HPF_SUCCESS &&
                 hpf_join(found, HPF_EVERY_RANK, to, NULL, NULL) == HPF_SUCCESS &&
                 hpf_join(source, HPF_EVERY_RANK, from, NULL, NULL) == HPF_SUCCESS;

    for (int i = 0; i < RING; i++)
        right &= found[i] == source[(i + RING - 1) % RING] + 2 * source[(i + 1) % RING];
    return right;
}

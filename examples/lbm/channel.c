/* The arrays and loops of the channel. A step is one loop, which names each population where it
 * reads it, so only the five that cross a face are exchanged. */
#include "channel.h"

#include "common/device.h"

#define ALL_POPULATIONS "[i, j, k, :]"
#define ARRIVING                                                                                   \
    "[i, j, k, 0], [i-1, j, k, 1], [i+1, j, k, 2], [i, j-1, k, 3], [i, j+1, k, 4],"                \
    "[i, j, k-1, 5], [i, j, k+1, 6], [i-1, j-1, k, 7], [i+1, j+1, k, 8], [i-1, j+1, k, 9],"        \
    "[i+1, j-1, k, 10], [i-1, j, k-1, 11], [i+1, j, k+1, 12], [i-1, j, k+1, 13],"                  \
    "[i+1, j, k-1, 14], [i, j-1, k-1, 15], [i, j+1, k+1, 16], [i, j-1, k+1, 17], [i, j+1, k-1, "   \
    "18]"

static hpf_array *populations(const channel *c, const hpf_bounds bounds[], const char *name)
{
    const hpf_array_options options = {
        .name = name, .memory = c->memory, .shadow = {{1, 1}, {1, 1}, {1, 1}}};
    hpf_map *map;
    hpf_array *f;

    hpf_map_align(c->cells, 4, bounds, "(i, j, k, *) WITH (i, j, k)", &map);
    hpf_array_create(map, HPF_DOUBLE, &options, &f);
    hpf_map_destroy(&map);
    hpf_array_set_boundary(f, X, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_PERIODIC});
    hpf_array_set_boundary(f, Z, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_PERIODIC});
    return f;
}

/* What enters a wall from beyond the bounds goes straight back there, so y needs no rule. */
static hpf_loop step(channel *c, hpf_array *next, hpf_array *f)
{
    return (hpf_loop){.kernel = KERNEL_FOR(c->memory, stream_and_collide),
                      .name = "stream_and_collide",
                      .argument = &c->fluid,
                      .home = c->cells,
                      .use = {HPF_WRITES_AT(next, ALL_POPULATIONS), HPF_READS_AT(f, ARRIVING),
                              HPF_READS(c->solid)}};
}

void channel_start(channel *c, hpf_context *context, channel_problem problem,
                   const char *distribution, bool untiled, hpf_memory memory)
{
    const hpf_index *n = problem.size;
    const hpf_bounds bounds[] = {{0, n[X] - 1}, {0, n[Y] - 1}, {0, n[Z] - 1}, {0, VELOCITIES - 1}};

    *c = (channel){.problem = problem, .fluid = collision_of(problem), .memory = memory};
    hpf_map_create(context, 3, bounds, distribution, &c->cells);
    hpf_array_create(c->cells, HPF_DOUBLE, &(hpf_array_options){.name = "solid", .memory = memory},
                     &c->solid);
    c->f = populations(c, bounds, "f");
    c->next = populations(c, bounds, "next");
    hpf_loop_run(&(hpf_loop){.kernel = KERNEL_FOR(memory, start_at_rest),
                             .argument = &c->problem,
                             .home = c->cells,
                             .use = {HPF_WRITES_AT(c->f, ALL_POPULATIONS), HPF_WRITES(c->solid)}});
    hpf_sequence_create(2, (hpf_loop[]){step(c, c->next, c->f), step(c, c->f, c->next)},
                        &(hpf_sequence_options){.untiled = untiled, .replay = true}, &c->two_steps);
}

void channel_advance(channel *c, hpf_index steps)
{
    hpf_sequence_run(c->two_steps, steps / 2);
}

channel_totals channel_sum(channel *c)
{
    channel_totals sum;

    hpf_loop_run(
        &(hpf_loop){.kernel = KERNEL_FOR(c->memory, sum_cells),
                    .argument = &c->problem,
                    .home = c->cells,
                    .reproducible = true,
                    .use = {HPF_READS_AT(c->f, ALL_POPULATIONS), HPF_READS(c->solid)},
                    .reduction = {{&sum.fluid_cells, .type = HPF_DOUBLE, .op = HPF_SUM},
                                  {&sum.mass, .type = HPF_DOUBLE, .op = HPF_SUM},
                                  {&sum.flow, .type = HPF_DOUBLE, .op = HPF_SUM},
                                  {&sum.drag, .type = HPF_DOUBLE, .op = HPF_SUM},
                                  {&sum.friction, .type = HPF_DOUBLE, .op = HPF_SUM},
                                  {&sum.parabola_error, .type = HPF_DOUBLE, .op = HPF_MAX}}});
    return sum;
}

/* The arrays and loops of the channel. A step is one loop, which names each population where it
 * reads it, so only the five that cross a face are exchanged. */
#include "channel.h"

#define ALL_POPULATIONS "[i, j, k, :]"
#define ARRIVING                                                                                   \
    "[i, j, k, 0], [i-1, j, k, 1], [i+1, j, k, 2], [i, j-1, k, 3], [i, j+1, k, 4],"                \
    "[i, j, k-1, 5], [i, j, k+1, 6], [i-1, j-1, k, 7], [i+1, j+1, k, 8], [i-1, j+1, k, 9],"        \
    "[i+1, j-1, k, 10], [i-1, j, k-1, 11], [i+1, j, k+1, 12], [i-1, j, k+1, 13],"                  \
    "[i+1, j, k-1, 14], [i, j-1, k-1, 15], [i, j+1, k+1, 16], [i, j-1, k+1, 17], [i, j+1, k-1, "   \
    "18]"

static void start(const hpf_box *box)
{
    const channel_problem problem = *(const channel_problem *)box->argument;
    HPF_FIELDS(box, double, f, solid);
    HPF_FOR(box, (i, j, k), start_cell(problem, f, solid, i, j, k));
}

static void stream_and_collide(const hpf_box *box)
{
    const collision fluid = *(const collision *)box->argument;
    HPF_FIELDS(box, double, next, f, solid);
    HPF_FOR(box, (i, j, k), update_cell(fluid, next, f, solid, i, j, k));
}

static hpf_array *populations(const channel *c, const hpf_bounds bounds[], const char *name)
{
    const hpf_array_options options = {.name = name, .shadow = {{1, 1}, {1, 1}, {1, 1}}};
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
    return (hpf_loop){.kernel = stream_and_collide,
                      .name = "stream_and_collide",
                      .argument = &c->fluid,
                      .home = c->cells,
                      .use = {HPF_WRITES_AT(next, ALL_POPULATIONS), HPF_READS_AT(f, ARRIVING),
                              HPF_READS(c->solid)}};
}

void channel_start(channel *c, hpf_context *context, channel_problem problem,
                   const char *distribution, bool untiled)
{
    const hpf_index *n = problem.size;
    const hpf_bounds bounds[] = {{0, n[X] - 1}, {0, n[Y] - 1}, {0, n[Z] - 1}, {0, VELOCITIES - 1}};

    *c = (channel){.problem = problem, .fluid = collision_of(problem)};
    hpf_map_create(context, 3, bounds, distribution, &c->cells);
    hpf_array_create(c->cells, HPF_DOUBLE, &(hpf_array_options){.name = "solid"}, &c->solid);
    c->f = populations(c, bounds, "f");
    c->next = populations(c, bounds, "next");
    hpf_loop_run(&(hpf_loop){.kernel = start,
                             .argument = &c->problem,
                             .home = c->cells,
                             .use = {HPF_WRITES_AT(c->f, ALL_POPULATIONS), HPF_WRITES(c->solid)}});
    hpf_sequence_create(2, (hpf_loop[]){step(c, c->next, c->f), step(c, c->f, c->next)},
                        &(hpf_sequence_options){.untiled = untiled}, &c->two_steps);
}

void channel_advance(channel *c, hpf_index steps)
{
    hpf_sequence_run(c->two_steps, steps / 2);
}

/* The moments of a cell's populations, after their collision. */
HPF_FUNCTION double density_at(hpf_field_double f, hpf_index i, hpf_index j, hpf_index k)
{
    double sum = 0;

    FOR_VELOCITIES(q, 0, 1)
        sum += HPF_AT(f, i, j, k, q);
    return sum;
}

HPF_FUNCTION double momentum_at(hpf_field_double f, hpf_index i, hpf_index j, hpf_index k)
{
    double sum = 0;

    FOR_VELOCITIES(q, 1, 2)
        sum = add_signed(sum, velocity[q][X], HPF_AT(f, i, j, k, q) - HPF_AT(f, i, j, k, q + 1));
    return sum;
}

/* A solid cell has reversed what arrived, and so took twice that momentum. */
static void sum_cells(const hpf_box *box)
{
    const channel_problem problem = *(const channel_problem *)box->argument;
    HPF_FIELDS(box, double, f, solid);
    HPF_FOR_REDUCE(box, (i, j, k),
                   ((SUM, double, cells), (SUM, double, mass), (SUM, double, flow),
                    (SUM, double, drag), (SUM, double, friction), (MAX, double, worst)),
                   {
                       const double fluid = 1 - HPF_AT(solid, i, j, k);
                       const double momentum = momentum_at(f, i, j, k);
                       const double u = momentum - 0.5 * problem.force;
                       const double error = fluid * fabs(u - poiseuille_velocity(problem, j));

                       cells += fluid;
                       mass += fluid * density_at(f, i, j, k);
                       flow += fluid * u;
                       drag -= in_wall(problem, j) ? 0 : 2 * (1 - fluid) * momentum;
                       friction -= in_wall(problem, j) ? 2 * momentum : 0;
                       worst = error > worst ? error : worst;
                   });
}

channel_totals channel_sum(channel *c)
{
    channel_totals sum;

    hpf_loop_run(
        &(hpf_loop){.kernel = sum_cells,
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

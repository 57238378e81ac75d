/* A rotating cluster under leapfrog steps, and the checks of gravity.c's variants. */
#include "common/device.h"
#include "hpfbench/gravity.h"

#include <stdio.h>

#define TIME_STEP 0.001

static const struct reference {
    int count;
    double first_acceleration[2], mean_square, energy, first_position[2], ring;
} table[] = {
    /* clang-format off */
    {255, {0.01618339250, -0.11474992163}, 1.53580495061, -0.674455486007,
     {-0.64595316464, -0.54029486938}, 0.648301127469},
    {256, {0.02265494878, -0.11312423068}, 1.54389336610, -0.678014617668,
     {-0.64592108275, -0.54028580220}, 0.648301311295},
    {1000, {0.38997368342, 0.60602608088}, 0.86931985485, -0.614210882833,
     {-0.64415215416, -0.53662021815}, 0.648305062849},
    /* clang-format on */
};

/* Sums over the bodies. */
enum { MOMENTUM_X, MOMENTUM_Y, SPIN, KINETIC, FORCE_X, FORCE_Y, TORQUE, MEAN_SQUARE, TOTALS };

static hpf_loop over_bodies(const cluster *bodies, hpf_kernel kernel, setting *argument)
{
    hpf_loop loop = {.kernel = kernel, .argument = argument};

    for (int v = 0; v < VECTORS; v++)
        loop.use[v] = (hpf_use)HPF_UPDATES(bodies->body[v]);
    loop.use[VECTORS] = (hpf_use)HPF_UPDATES(bodies->vx);
    loop.use[VECTORS + 1] = (hpf_use)HPF_UPDATES(bodies->vy);
    return loop;
}

static void place(const hpf_box *box)
{
    const setting set = *(const setting *)box->argument;
    HPF_FIELDS(box, double, x, y, m, ax, ay, vx, vy);
    HPF_FOR(box, (i), {
        const double angle = 2 * M_PI * (double)i / set.count;
        HPF_AT(x, i) = set.ring ? cos(angle) : random_signed(5, 2 * i);
        HPF_AT(y, i) = set.ring ? sin(angle) : random_signed(5, 2 * i + 1);
        HPF_AT(m, i) = (set.ring ? 1 : 0.5 + random_unit(6, i)) / set.count;
        HPF_AT(ax, i) = HPF_AT(ay, i) = 0;
        HPF_AT(vx, i) = -0.5 * HPF_AT(y, i);
        HPF_AT(vy, i) = 0.5 * HPF_AT(x, i);
    });
}

static void add_totals(const hpf_box *box)
{
    HPF_FIELDS(box, double, x, y, m, ax, ay, vx, vy);
    for (hpf_index i = box->lo[0]; i <= box->hi[0]; i++) {
        const double mass = HPF_AT(m, i), rx = HPF_AT(x, i), ry = HPF_AT(y, i);
        const double u = HPF_AT(vx, i), v = HPF_AT(vy, i), a = HPF_AT(ax, i), b = HPF_AT(ay, i);
        const double terms[TOTALS] = {
            mass * u, mass * v, mass * (rx * v - ry * u), mass * (u * u + v * v) / 2,
            mass * a, mass * b, mass * (rx * b - ry * a), mass * (a * a + b * b)};
        hpf_partial_add(box, 0, terms, 1);
    }
}

/* Returns the energy. */
static double measure(cluster *bodies, double totals[TOTALS])
{
    hpf_loop loop = over_bodies(bodies, add_totals, NULL);

    loop.reduction[0] = sum_into(totals);
    loop.reduction[0].count = TOTALS;
    run_on_host(loop);
    return totals[KINETIC] + cluster_potential_energy(bodies);
}

static void start(cluster *bodies, variant how, bool ring)
{
    setting set = {.count = bodies->count, .ring = ring};
    const hpf_loop loop = over_bodies(bodies, place, &set);

    run_on_host(loop);
    cluster_accelerate(bodies, how);
}

static void leapfrog(cluster *bodies, variant how, int steps, double dt)
{
    setting set = {.kick = dt / 2};
    const hpf_loop move = over_bodies(bodies, KERNEL_FOR(bodies->memory, kick_and_drift), &set);

    for (int step = 0; step < steps; step++) {
        set.drift = dt;
        hpf_loop_run(&move);
        cluster_accelerate(bodies, how);
        set.drift = 0;
        hpf_loop_run(&move);
    }
}

static void compare(const hpf_box *box)
{
    const double scale = *(const double *)box->argument;
    HPF_FIELDS(box, double, ax, ay, bx, by);
    HPF_FOR_REDUCE(box, (i), ((MAX, double, apart), (MAX, double, size)), {
        apart = worse(apart, hypot(HPF_AT(ax, i) - scale * HPF_AT(bx, i),
                                   HPF_AT(ay, i) - scale * HPF_AT(by, i)));
        size = worse(size, hypot(HPF_AT(ax, i), HPF_AT(ay, i)));
    });
}

/* How far the accelerations are from `scale` times two vectors, against the largest of them. */
static double distance(const cluster *bodies, double scale, hpf_array *x, hpf_array *y)
{
    double apart = 0, size = 0;

    run_on_host((hpf_loop){.kernel = compare,
                           .argument = &scale,
                           .use = {HPF_READS(bodies->body[AX]), HPF_READS(bodies->body[AY]),
                                   HPF_READS(x), HPF_READS(y)},
                           .reduction = {max_into(&apart), max_into(&size)}});
    return apart / size;
}

static void check_first_body(const char *name, hpf_array *const vectors[2],
                             const double expected[2])
{
    double found[2];

    fetch_element(&found[0], vectors[0], 1, (hpf_index[]){0});
    fetch_element(&found[1], vectors[1], 1, (hpf_index[]){0});
    check_at_most(name, hypot(found[0] - expected[0], found[1] - expected[1]),
                  TABLE_TOLERANCE * hypot(expected[0], expected[1]));
}

/* Each variant against the plain sum, and on a ring against the closed form. */
static void check_variants(cluster *bodies, const struct reference *known)
{
    hpf_array *plain[2];
    double pull = 0;
    char name[64];

    for (int k = 1; k < bodies->count; k++) {
        const double s = square(sin(M_PI * k / bodies->count));
        pull += 2 * s / pow(4 * s + SOFTENING * SOFTENING, 1.5) / bodies->count;
    }
    if (known)
        check_relative("ring_formula", pull, known->ring, TABLE_TOLERANCE);
    start(bodies, BROADCAST, false);
    for (int d = 0; d < 2; d++) {
        hpf_array_create(bodies->map, HPF_DOUBLE, NULL, &plain[d]);
        hpf_assign(plain[d], NULL, bodies->body[AX + d], NULL);
    }
    for (variant how = BROADCAST; how < VARIANTS; how++) {
        start(bodies, how, true);
        snprintf(name, sizeof name, "%s.ring", variant_names[how]);
        check_at_most(name, distance(bodies, -pull, bodies->body[X], bodies->body[Y]), 1e-11);
        if (how == BROADCAST)
            continue;
        start(bodies, how, false);
        snprintf(name, sizeof name, "%s.agreement", variant_names[how]);
        check_at_most(name, distance(bodies, 1, plain[0], plain[1]), 1e-12);
    }
}

static void run(cluster *bodies, variant how, int steps, const struct reference *known)
{
    double first[TOTALS], last[TOTALS];

    start(bodies, how, false);
    const double energy = measure(bodies, first);
    check_at_most("force", hypot(first[FORCE_X], first[FORCE_Y]) + fabs(first[TORQUE]), 1e-13);
    if (known) {
        check_first_body("first_acceleration", &bodies->body[AX], known->first_acceleration);
        check_relative("mean_square", first[MEAN_SQUARE], known->mean_square, TABLE_TOLERANCE);
        check_relative("energy", energy, known->energy, TABLE_TOLERANCE);
    }
    const double begun = common_time(bodies->context);
    leapfrog(bodies, how, steps, TIME_STEP);
    if (bodies->memory == HPF_DEVICE)
        hpf_device_wait(bodies->context);
    const double seconds = common_time(bodies->context) - begun;
    const double drift = measure(bodies, last) - energy;
    for (int t = MOMENTUM_X; t <= SPIN; t++)
        check_within((const char *[]){"momentum_x", "momentum_y", "angular_momentum"}[t], last[t],
                     first[t], 1e-13);
    if (known && steps == 100)
        check_first_body("first_position", &bodies->body[X], known->first_position);
    cli_result("energy_change", "%.3g", drift);
    cli_result("interactions_per_second", "%.4g",
               (double)bodies->count * (bodies->count - 1) * steps / seconds);
}

/* Halving the time step must quarter the error in the energy. */
static void check_order(cluster *bodies, variant how)
{
    double totals[TOTALS], drift[2];

    for (int finer = 0; finer < 2; finer++) {
        start(bodies, how, false);
        const double energy = measure(bodies, totals);
        leapfrog(bodies, how, 5 << finer, 2 * TIME_STEP / (1 << finer));
        drift[finer] = measure(bodies, totals) - energy;
    }
    check_within("order", log2(drift[0] / drift[1]), 2, 0.1);
}

int main(int argc, char **argv)
{
    const char *name = "symmetric";
    hpf_memory memory = HPF_HOST;
    int count = 1000, steps = 100;
    struct poptOption options[] = {{"bodies", 0, SHOWN(INT), &count, 0, "number of bodies", "N"},
                                   {"steps", 0, SHOWN(INT), &steps, 0, "time steps", "N"},
                                   {"variant", 0, SHOWN(STRING), &name, 0,
                                    "to time: broadcast, spread, cshift or symmetric", "NAME"},
                                   DEVICE_OPTION(&memory),
                                   POPT_TABLEEND};
    hpf_context *context = program_start(argc, argv, "Direct forces among bodies.", options);
    const variant how = (variant)cli_choice("--variant", name, variant_names);
    const struct reference *known = NULL;

    cli_require(count >= 2, "--bodies %d: fewer than 2", count);
    cli_require(steps >= 1, "--steps %d: not positive", steps);
    for (size_t row = 0; row < sizeof table / sizeof *table; row++)
        known = table[row].count == count ? &table[row] : known;
    cluster bodies = cluster_create(context, count, memory);
    run(&bodies, how, steps, known);
    check_order(&bodies, how);
    check_variants(&bodies, known);
    return program_finish(context);
}

/* The arrays, their boundary rules and a time step: all of the parallel logic. */
#include "impact3d/flow.h"

#include "common/device.h"

#include <hpfrt/kernel.h>

static void set_boundaries(const struct flow *flow, int f)
{
    static const hpf_boundary_kind kind[] = {
        [WALL] = HPF_MIRROR_FACE, [PERIODIC] = HPF_PERIODIC, [OPEN] = HPF_EDGE};

    for (int a = 0; a < AXES; a++) {
        const enum side side = flow->setup.side[a];
        const hpf_boundary rule = {.kind = kind[side], .negate = side == WALL && f == MOMENTUM + a};
        hpf_array_set_boundary(flow->field[f], a, HPF_BOTH_SIDES, &rule);
    }
}

static void use_fields(hpf_loop *loop, const struct flow *flow, hpf_access access,
                       const char *offsets)
{
    for (int f = 0; f < FIELDS; f++)
        loop->use[f] = (hpf_use){.array = flow->field[f], .access = access, .offsets = offsets};
}

static void initialise(const hpf_box *box)
{
    HPF_FIELDS(box, double, density, x, y, z, energy);
    const hpf_field_double field[FIELDS] = {density, x, y, z, energy};

    HPF_FOR(box, (i, j, k), {
        double q[FIELDS];
        initial_fields(box->argument, (const int64_t[]){i, j, k}, q);
        for (int f = 0; f < FIELDS; f++)
            HPF_AT(field[f], i, j, k) = q[f];
    });
}

void flow_start(struct flow *flow, const char *distribution)
{
    static const char *const name[FIELDS] = {"density", "momentum_x", "momentum_y", "momentum_z",
                                             "energy"};
    hpf_loop loop = {.kernel = initialise, .argument = &flow->setup, .name = "initialise"};
    hpf_array_options options = {.memory = flow->memory};
    hpf_bounds bounds[AXES];
    hpf_map *map;

    for (int a = 0; a < AXES; a++) {
        bounds[a] = (hpf_bounds){0, flow->setup.extent[a] - 1};
        options.shadow[a] = (hpf_width){REACH, REACH};
    }
    hpf_map_create(flow->context, AXES, bounds, distribution, &map);
    for (int f = 0; f < FIELDS; f++) {
        options.name = name[f];
        hpf_array_create(map, HPF_DOUBLE, &options, &flow->field[f]);
        hpf_array_promise_to_mark(flow->field[f]); /* its addresses are only read */
        set_boundaries(flow, f);
    }
    hpf_map_destroy(&map);

    use_fields(&loop, flow, HPF_WRITE, NULL);
    run_on_host(loop);
    flow->time = 0;
    flow->steps = 0;
    flow_measure(flow);
}

static hpf_scalars fastest_signal(struct flow *flow)
{
    return (hpf_scalars){.data = &flow->fastest, .type = HPF_DOUBLE, .op = HPF_MAX};
}

void flow_measure(struct flow *flow)
{
    hpf_loop loop = {.kernel = KERNEL_FOR(flow->memory, find_fastest_signal),
                     .argument = &(struct sweep){.gamma = flow->setup.gamma},
                     .reduction = {fastest_signal(flow)},
                     .name = "measure"};

    use_fields(&loop, flow, HPF_READ, NULL);
    hpf_loop_run(&loop);
}

/* What the library derives from the offsets of a sweep, spelled out. */
static void refresh_shadows(const struct flow *flow, int axis)
{
    hpf_width width[AXES] = {{0}};
    hpf_halo halo = {.width = width};

    width[axis] = (hpf_width){REACH, REACH};
    halo.periodic[axis] = flow->setup.side[axis] == PERIODIC;
    hpf_reflect(FIELDS, flow->field, &halo);
    hpf_boundary_fill(FIELDS, flow->field, width);
}

static void run_sweep(struct flow *flow, struct sweep sweep)
{
    static const char *const along[AXES] = {"(-2:2, 0, 0)", "(0, -2:2, 0)", "(0, 0, -2:2)"};
    static const char *const name[AXES] = {"sweep_x", "sweep_y", "sweep_z"};
    hpf_loop loop = {.kernel = flow->kernel ? flow->kernel : KERNEL_FOR(flow->memory, sweep_lines),
                     .argument = &sweep,
                     .name = name[sweep.axis]};

    if (flow->manual)
        refresh_shadows(flow, sweep.axis);
    use_fields(&loop, flow, HPF_UPDATE, flow->manual ? "*" : along[sweep.axis]);
    loop.whole[sweep.axis] = true;
    if (sweep.measure)
        loop.reduction[0] = fastest_signal(flow);
    hpf_loop_run(&loop);
}

void flow_step(struct flow *flow, double end_time)
{
    const double stable = flow->setup.courant * flow->setup.h / flow->fastest;
    const bool last = flow->time + stable >= end_time;
    const double dt = last ? end_time - flow->time : stable;

    for (int turn = 0; turn < AXES; turn++)
        run_sweep(flow, (struct sweep){.axis = sweep_axis(flow->steps, turn),
                                       .measure = turn == AXES - 1,
                                       .gamma = flow->setup.gamma,
                                       .lambda = dt / flow->setup.h});
    flow->time = last ? end_time : flow->time + dt;
    flow->steps++;
}

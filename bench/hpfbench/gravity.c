#include "hpfbench/gravity.h"

#include "common/device.h"

const char *const variant_names[] = {"broadcast", "spread", "cshift", "symmetric", NULL};

cluster cluster_create(hpf_context *context, int count, hpf_memory memory)
{
    const hpf_array_options options = {.memory = memory};
    cluster bodies = {.context = context, .count = count, .memory = memory};
    hpf_schedule *by_one = NULL;

    hpf_map_create(context, 1, (hpf_bounds[]){{0, count - 1}}, "(BLOCK)", &bodies.map);
    hpf_array_create(bodies.map, HPF_DOUBLE, &options, &bodies.vx);
    hpf_array_create(bodies.map, HPF_DOUBLE, &options, &bodies.vy);
    hpf_schedule_cshift(bodies.map, bodies.map, &(hpf_shift){.by = 1}, &by_one);
    hpf_plan_create(context, &bodies.shift[0]);
    hpf_plan_create(context, &bodies.shift[1]);
    for (int v = 0; v < VECTORS; v++) {
        hpf_array_create(bodies.map, HPF_DOUBLE, &options, &bodies.body[v]);
        hpf_array_create(bodies.map, HPF_DOUBLE, &options, &bodies.visitor[v]);
        for (int p = v >= AX; p < 2; p++)
            hpf_plan_add(bodies.shift[p], by_one, bodies.visitor[v], bodies.visitor[v], HPF_COPY);
    }
    hpf_schedule_destroy(&by_one);
    return bodies;
}

static void by_broadcast(const cluster *bodies)
{
    hpf_array *const *body = bodies->body, *on_host[3];
    double one[3] = {0};
    const hpf_loop pull = {.kernel = KERNEL_FOR(bodies->memory, pull_of_one),
                           .argument = one,
                           .use = {HPF_UPDATES(body[AX]), HPF_UPDATES(body[AY]), HPF_READS(body[X]),
                                   HPF_READS(body[Y])}};

    for (int v = X; v <= MASS; v++)
        on_host[v] = host_copy(body[v]);
    for (hpf_index j = 0; j < bodies->count; j++) {
        int owner = 0;
        hpf_map_owner(bodies->map, &j, 0, &owner);
        for (int v = X; v <= MASS && owner == hpf_context_rank(bodies->context); v++)
            one[v] = *(const double *)hpf_array_at(on_host[v], &j);
        hpf_broadcast(bodies->context, one, sizeof one, owner);
        hpf_loop_run(&pull);
    }
    for (int v = X; v <= MASS; v++)
        host_copy_release(on_host[v], body[v]);
}

static void by_spread(cluster *bodies)
{
    hpf_array **pair = bodies->pair;

    if (!pair[0]) {
        const hpf_bounds all = {0, bodies->count - 1};
        hpf_map *table = NULL;
        hpf_map_create(bodies->context, 2, (hpf_bounds[]){all, all}, "(BLOCK, BLOCK)", &table);
        for (int p = 0; p < 5; p++)
            hpf_array_create(table, HPF_DOUBLE, &(hpf_array_options){.memory = bodies->memory},
                             &pair[p]);
        hpf_map_destroy(&table);
    }
    for (int v = X; v <= Y; v++)
        hpf_spread(pair[v], bodies->body[v], 1);
    for (int v = X; v <= MASS; v++)
        hpf_spread(pair[2 + v], bodies->body[v], 0);
    hpf_loop_run(&(hpf_loop){.kernel = KERNEL_FOR(bodies->memory, pull_of_pairs),
                             .use = {HPF_UPDATES(pair[0]), HPF_UPDATES(pair[1]), HPF_READS(pair[2]),
                                     HPF_READS(pair[3]), HPF_READS(pair[4])}});
    for (int v = X; v <= Y; v++)
        hpf_reduce_dim(bodies->body[AX + v], NULL,
                       &(hpf_reduction){.array = pair[v], .op = HPF_SUM}, 1);
}

/* A loop over the bodies and their visitors, which start at home with no acceleration. */
static hpf_loop meeting(const cluster *bodies, hpf_kernel kernel)
{
    hpf_loop loop = {.kernel = kernel};

    for (int v = 0; v < VECTORS; v++) {
        const hpf_access access = v >= AX ? HPF_UPDATE : HPF_READ;
        loop.use[v] = (hpf_use){.array = bodies->body[v], .access = access};
        loop.use[VECTORS + v] = (hpf_use){.array = bodies->visitor[v], .access = access};
        if (v >= AX)
            hpf_fill(bodies->visitor[v], NULL, &(double){0});
        else
            hpf_assign(bodies->visitor[v], NULL, bodies->body[v], NULL);
    }
    return loop;
}

static void by_cshift(const cluster *bodies, bool symmetric)
{
    const int shifts = symmetric ? bodies->count / 2 : bodies->count - 1;
    hpf_loop meet = meeting(bodies, KERNEL_FOR(bodies->memory, pull_of_visitor));
    bool mutual = false;

    meet.argument = &mutual;
    for (int s = 1; s <= shifts; s++) {
        /* Half way round an even ring, each pair meets in both places. */
        mutual = symmetric && 2 * s < bodies->count;
        hpf_plan_run(bodies->shift[symmetric]);
        hpf_loop_run(&meet);
    }
    for (int v = AX; symmetric && v <= AY; v++) {
        hpf_cshift(bodies->visitor[v], bodies->visitor[v], &(hpf_shift){.by = -shifts});
        hpf_accumulate(bodies->body[v], NULL, bodies->visitor[v], NULL, HPF_SUM);
    }
}

void cluster_accelerate(cluster *bodies, variant how)
{
    hpf_fill(bodies->body[AX], NULL, &(double){0});
    hpf_fill(bodies->body[AY], NULL, &(double){0});
    if (how == BROADCAST)
        by_broadcast(bodies);
    else if (how == SPREAD)
        by_spread(bodies);
    else
        by_cshift(bodies, how == SYMMETRIC);
}

double cluster_potential_energy(cluster *bodies)
{
    hpf_loop meet = meeting(bodies, KERNEL_FOR(bodies->memory, potential_of_visitor));
    double twice = 0, share = 0;

    meet.reduction[0] = sum_into(&share);
    for (int s = 1; s < bodies->count; s++) {
        hpf_plan_run(bodies->shift[0]);
        hpf_loop_run(&meet);
        twice += share;
    }
    return twice / 2;
}

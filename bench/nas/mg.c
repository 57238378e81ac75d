/* A port of NASA's MG: V-cycles for a periodic Poisson problem. Each level is aligned with the odd
 * points of the one above, so moving between levels needs only shadows. */
#include "common/cli.h"
#include "nas/common.h"
#include "nas/mg_kernels.h"

#include <hpfrt/kernel.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_LEVELS = 8, CHARGES = 10 };
_Static_assert(1 << MOST_LEVELS <= MG_MOST_POINTS, "the kernels' rows are too short");

static const struct {
    int levels, cycles;
    mg_weights smoother;
    double norm;
} classes[NAS_CLASSES] = {{5, 4, {-3. / 8, 1. / 32, -1. / 64, 0}, 0.5307707005734e-4},
                          {7, 4, {-3. / 8, 1. / 32, -1. / 64, 0}, 0.6467329375339e-5},
                          {8, 4, {-3. / 8, 1. / 32, -1. / 64, 0}, 0.2433365309069e-5},
                          {8, 20, {-3. / 17, 1. / 33, -1. / 61, 0}, 0.1800564401355e-5}};

/* Level l has 2^l points a side. The finest has v, u and next_u; the others r and z. */
typedef struct {
    int finest;
    hpf_array *v, *u, *next_u, *r[MOST_LEVELS], *z[MOST_LEVELS];
    mg_work work;
} multigrid;

/* The fine rows that a coarse row is restricted from. */
#define RESTRICTED "[:, 2*j : 2*j+2, 2*k : 2*k+2]"

typedef struct {
    double rms, largest;
} norms;

/* A rank that owns nothing of a coarse level may still own fine points that interpolate from it. */
static hpf_array *periodic_field(const hpf_map *map, const char *name, hpf_index depth)
{
    const hpf_array_options options = {.name = name,
                                       .shadow = {{0, 0}, {depth, depth}, {depth, depth}},
                                       .shadow_when_empty = true};
    hpf_array *field;

    hpf_array_create(map, HPF_DOUBLE, &options, &field);
    hpf_array_promise_to_mark(field);
    for (int dim = 1; dim < 3; dim++)
        hpf_array_set_boundary(field, dim, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_PERIODIC});
    return field;
}

static multigrid multigrid_create(hpf_context *context, int levels, mg_weights smoother)
{
    multigrid mg = {.finest = levels,
                    .work = {.smoother = smoother, .scratch = mg_scratch_create()}};
    hpf_bounds side = {0, (1 << levels) - 1};
    hpf_map *map;

    hpf_map_create(context, 3, (hpf_bounds[]){side, side, side}, "(*, BALANCED, BALANCED)", &map);
    mg.v = periodic_field(map, "v", 1);
    mg.u = periodic_field(map, "u", 2);
    mg.next_u = periodic_field(map, "next u", 2);
    for (int l = levels - 1; l >= 1; l--) {
        side.hi /= 2;
        hpf_map_align(map, 3, (hpf_bounds[]){side, side, side},
                      "(i, j, k) WITH (2*i+1, 2*j+1, 2*k+1)", &map);
        mg.r[l] = periodic_field(map, "r", 1);
        mg.z[l] = periodic_field(map, "z", 2);
    }
    return mg;
}

static void draw_numbers(const hpf_box *box)
{
    const hpf_index n = box->hi[0] + 1;
    HPF_FIELDS(box, double, number);

    for (hpf_index k = box->lo[2]; k <= box->hi[2]; k++)
        for (hpf_index j = box->lo[1]; j <= box->hi[1]; j++)
            nas_random_fill(&(uint64_t){nas_jump(NAS_SEED, n * (j + n * k))}, n,
                            &HPF_AT(number, 0, j, k));
}

/* Put a charge where the most extreme of the numbers is, and make that number ordinary. */
static void place_charge(hpf_array *v, hpf_array *numbers, hpf_op extreme, double charge)
{
    hpf_index position[3];
    hpf_range point[3];

    hpf_reduce(
        1, &(hpf_reduction){
               .array = numbers, .op = extreme, .locate = HPF_LOCATE_FIRST, .location = position});
    for (int dim = 0; dim < 3; dim++)
        point[dim] = (hpf_range){position[dim] - 1, position[dim] - 1, 1};
    hpf_fill(v, point, &charge);
    hpf_fill(numbers, point, &(double){0.5});
}

static void place_charges(hpf_array *v, hpf_array *numbers)
{
    hpf_loop_run(
        &(hpf_loop){.kernel = draw_numbers, .use = {HPF_WRITES(numbers)}, .whole = {true}});
    for (int c = 0; c < CHARGES; c++) {
        place_charge(v, numbers, HPF_MAX, 1);
        place_charge(v, numbers, HPF_MIN, -1);
    }
}

/* The finest level's residual, restricted as it is made. Its norms are found if they are wanted. */
static void find_residual(multigrid *mg, norms *wanted)
{
    hpf_loop loop = {.kernel = mg_restrict_residual,
                     .argument = &mg->work,
                     .use = {HPF_WRITES(mg->r[mg->finest - 1]), HPF_READS_AT(mg->v, RESTRICTED),
                             HPF_READS_AT(mg->u, "[:, 2*j-1 : 2*j+3, 2*k-1 : 2*k+3]")},
                     .whole = {true}};
    double squares = 0;

    mg->work.norms = wanted;
    if (wanted) {
        loop.reduction[0] = (hpf_scalars){.data = &squares, .type = HPF_DOUBLE, .op = HPF_SUM};
        loop.reduction[1] =
            (hpf_scalars){.data = &wanted->largest, .type = HPF_DOUBLE, .op = HPF_MAX};
    }
    hpf_loop_run(&loop);
    if (wanted)
        wanted->rms = sqrt(ldexp(squares, -3 * mg->finest));
}

/* z = y + S (r - A y), where y = u + P coarse. A NULL u is zero. The two stencils read y up to
 * two rows away. */
static void correct(multigrid *mg, hpf_array *z, hpf_array *r, hpf_array *coarse, hpf_array *u)
{
    hpf_loop loop = {.kernel = mg_correct,
                     .argument = &mg->work,
                     .use = {HPF_WRITES(z), HPF_READS_AT(r, "(0, -1:1, -1:1)"),
                             HPF_READS_AT(coarse, "[:, (j-3)/2 : (j+2)/2, (k-3)/2 : (k+2)/2]")},
                     .whole = {true}};

    if (u)
        loop.use[3] = (hpf_use)HPF_READS_AT(u, "(0, -2:2, -2:2)");
    hpf_loop_run(&loop);
}

static void v_cycle(multigrid *mg)
{
    hpf_array *const old_u = mg->u;

    for (int l = mg->finest - 1; l > 1; l--)
        hpf_loop_run(
            &(hpf_loop){.kernel = mg_restrict,
                        .use = {HPF_WRITES(mg->r[l - 1]), HPF_READS_AT(mg->r[l], RESTRICTED)},
                        .whole = {true}});
    hpf_loop_run(
        &(hpf_loop){.kernel = mg_smooth,
                    .argument = &mg->work,
                    .use = {HPF_WRITES(mg->z[1]), HPF_READS_AT(mg->r[1], "(0, -1:1, -1:1)")},
                    .whole = {true}});
    for (int l = 2; l < mg->finest; l++)
        correct(mg, mg->z[l], mg->r[l], mg->z[l - 1], NULL);
    correct(mg, mg->next_u, mg->v, mg->z[mg->finest - 1], old_u);
    mg->u = mg->next_u;
    mg->next_u = old_u;
}

static void solve(multigrid *mg, int cycles, norms *first, norms *last)
{
    find_residual(mg, first);
    for (int cycle = 1; cycle <= cycles; cycle++) {
        v_cycle(mg);
        find_residual(mg, cycle == cycles ? last : NULL);
    }
}

int main(int argc, char **argv)
{
    nas_run run = nas_start(argc, argv, "mg", "A port of NASA's MG: multigrid V-cycles.");
    const int levels = classes[run.problem].levels, cycles = classes[run.problem].cycles;
    multigrid mg = multigrid_create(run.context, levels, classes[run.problem].smoother);
    norms first, last;

    place_charges(mg.v, mg.u);
    hpf_fill(mg.u, NULL, &(double){0});
    solve(&mg, 1, &first, &last);
    hpf_fill(mg.u, NULL, &(double){0});

    nas_clock_start(&run);
    solve(&mg, cycles, &first, &last);
    nas_clock_stop(&run);

    cli_result("first_norm", "%.14g", first.rms);
    cli_result("largest_residual", "%.14g", last.largest);
    nas_verify(&run, "norm", last.rms, classes[run.problem].norm, 1e-8);
    free(mg.work.scratch);
    return nas_finish(&run, 58 * ldexp(cycles, 3 * levels));
}

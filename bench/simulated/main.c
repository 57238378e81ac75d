/* One point of a weak-scaling curve under SimGrid: impact3d's solver, with the library and by
 * hand. Unless the run is hollow, every cell is really computed and sent. */
#define SIMULATED 1
#include "common/checksum.h"
#include "common/harness.h"
#include "impact3d/survey.h"
#include "simulated/cost.h"
#include "simulated/hollow.h"
#include "src/impact3d/by_hand.h"

#include <math.h>
#include <stdio.h>

void sweep_lines(const hpf_box *box); /* in kernels.c */

/* An odd and an even step, which differ. The first pair makes the plans, and the second is timed.
 */
enum { STEPS_PER_RUN = 2, LARGEST_EDGE = 160 };

/* The linker puts this in the place of impact3d's state, which is the same in most cells and
 * would so hide a face that went to the wrong rank. */
void noisy_fields(const struct setup *setup, const int64_t index[AXES],
                  double q[FIELDS]) __asm__("__wrap_initial_fields");

void noisy_fields(const struct setup *setup, const int64_t index[AXES], double q[FIELDS])
{
    uint64_t bits = checksum_term(cell_number(setup, index), 1);

    for (int f = 0; f < FIELDS; f++, bits >>= 12)
        q[f] = (f < MOMENTUM || f >= MOMENTUM + AXES) + (double)(bits & 4095) / 40960;
}

/* Every rank is a main thread, but SimGrid takes only the first for one. */
int is_main_thread(int *flag) __asm__("__wrap_MPI_Is_thread_main");

int is_main_thread(int *flag)
{
    *flag = 1;
    return MPI_SUCCESS;
}

static void charged_sweep(const hpf_box *box)
{
    int64_t cells = 1;

    for (int a = 0; a < AXES; a++)
        cells *= box->hi[a] - box->lo[a] + 1;
    if (cost_of_sweep(cells))
        sweep_lines(box);
}

static void do_nothing(const hpf_box *box)
{
    (void)box;
}

hpf_status real_loop(const hpf_loop *loop) __asm__("__real_hpf_loop_run");
hpf_status loop_unless_hollow(const hpf_loop *loop) __asm__("__wrap_hpf_loop_run");

hpf_status loop_unless_hollow(const hpf_loop *loop)
{
    hpf_loop run = *loop;

    if (hollow_is_on() && loop->kernel != charged_sweep)
        run.kernel = do_nothing;
    return real_loop(&run);
}

static double most(double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

/* A step ends in a reduction, so the timed ones start as every step of a long run does. */
static void time_steps(const char *name, void (*step)(void *), void *state)
{
    for (int s = 0; s < STEPS_PER_RUN; s++)
        step(state);
    const double start = cli_seconds();
    const int64_t blocks_before = cost_blocks_run();
    for (int s = 0; s < STEPS_PER_RUN; s++)
        step(state);
    const double seconds = (cli_seconds() - start) / STEPS_PER_RUN;
    const double blocks = (double)(cost_blocks_run() - blocks_before) / STEPS_PER_RUN;
    char key[64];

    snprintf(key, sizeof key, "%s.simulated_microseconds", name);
    cli_result(key, "%.2f", 1e6 * most(seconds));
    if (blocks > 0) {
        cli_result("library.blocks_until_timed", "%.0f", most((double)blocks_before));
        cli_result("library.blocks_per_step", "%.0f", most(blocks));
    }
}

static void step_flow(void *flow)
{
    flow_step(flow, HUGE_VAL);
}

static void step_brick(void *brick)
{
    brick_step(brick);
}

static uint64_t run_library(const struct setup *setup, const int grid[AXES])
{
    struct flow flow = {.setup = *setup, .kernel = charged_sweep};
    char distribution[96];

    snprintf(distribution, sizeof distribution, "(BLOCK, BLOCK, BLOCK) ONTO (%d, %d, %d)", grid[0],
             grid[1], grid[2]);
    hpf_init(MPI_COMM_WORLD, NULL, &flow.context);
    flow_start(&flow, distribution);
    time_steps("library", step_flow, &flow);
    bench_check(hollow_is_on() || isfinite(flow.fastest), "the gas staying physical");
    const uint64_t checksum = hollow_is_on() ? 0 : survey_checksum(&flow);
    hpf_finalize(&flow.context);
    return checksum;
}

static void run_by_hand(const char *name, const struct setup *setup, const int grid[AXES],
                        enum messages messages, uint64_t checksum)
{
    struct brick *brick = brick_create(setup, grid, messages);

    time_steps(name, step_brick, brick);
    bench_check(hollow_is_on() || brick_checksum(brick) == checksum, name);
    brick_destroy(brick);
}

int main(int argc, char **argv)
{
    static const char *const shapes[] = {"slabs", "grid", NULL};
    const char *shape = shapes[0];
    int edge = 32, hollow = 0, ranks = 0, threading = 0, descending[AXES] = {0};
    struct poptOption options[] = {
        {"edge", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &edge, 0, "of a rank's cube", "N"},
        {"shape", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &shape, 0,
         "the cubes in a row along z, or in a 3-D grid", "slabs|grid"},
        {"hollow", 0, POPT_ARG_NONE, &hollow, 0, "only keep the clock, and compute no cell", NULL},
        POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    cli_parse(argc, argv, "Time a step of impact3d's solver on a simulated cluster.", options);
    cli_require(edge >= REACH && edge <= LARGEST_EDGE, "--edge %d: not from %d to %d", edge, REACH,
                LARGEST_EDGE);
    if (cli_choice("--shape", shape, shapes) == 0)
        descending[1] = descending[2] = 1;
    if (hollow)
        hollow_start();
    MPI_Dims_create(ranks, AXES, descending);

    const int grid[AXES] = {descending[2], descending[1], descending[0]};
    struct setup setup = make_setup(IMPLOSION, edge, 0);
    for (int a = 0; a < AXES; a++)
        setup.extent[a] *= grid[a];
    cli_result("grid", "%dx%dx%d", grid[0], grid[1], grid[2]);
    const uint64_t checksum = run_library(&setup, grid);
    run_by_hand("mpi_per_field", &setup, grid, ONE_PER_FIELD, checksum);
    run_by_hand("mpi_packed", &setup, grid, ONE_PACKED, checksum);
    cli_result("checksums", hollow ? "none" : "equal");
    return MPI_Finalize();
}

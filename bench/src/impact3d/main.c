/* impact3d against hand-written MPI and OpenMP, manual reflects, scalar code, one core and the
 * limits of the hardware. docs/performance.md has the method. */
#include "common/harness.h"
#include "impact3d/survey.h"
#include "src/impact3d/by_hand.h"
#include "src/impact3d/cores.h"
#include "src/impact3d/roofline.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <sys/resource.h>

/* kernels.c, compiled without vectorisation. */
void sweep_lines_scalar(const hpf_box *box);

/* A run is an odd and an even step, which differ. */
enum { STEPS_PER_RUN = 2, MOST_SIZES = 16, LARGEST_SIZE = 2048 };

static int rank, ranks;

static struct flow start_flow(MPI_Comm comm, int size, hpf_kernel kernel, bool manual)
{
    struct flow flow = {
        .setup = make_setup(IMPLOSION, size, 0), .kernel = kernel, .manual = manual};

    hpf_init(comm, NULL, &flow.context);
    flow_start(&flow, "(*,*,BLOCK)");
    return flow;
}

static void run_flow(void *flow)
{
    for (int step = 0; step < STEPS_PER_RUN; step++)
        flow_step(flow, HUGE_VAL);
}

static void run_brick(void *brick)
{
    for (int step = 0; step < STEPS_PER_RUN; step++)
        brick_step(brick);
}

static uint64_t checksum_after_run(struct flow *flow)
{
    run_flow(flow);
    return survey_checksum(flow);
}

static void finish_flow(struct flow *flow)
{
    bench_check(!flow->context || isfinite(flow->fastest), "the gas staying physical");
    hpf_finalize(&flow->context);
}

static void print_rate(const char *label, int size, const bench_program *program)
{
    bench_figure(label, "cell_steps_per_second", pow(size, 3) * STEPS_PER_RUN / program->median);
}

static void against_hand_written(const char *label, int size, double seconds)
{
    cli_require(size >= REACH * ranks, "size %d: too small for %d slabs", size, ranks);
    const int slabs[AXES] = {1, 1, ranks};
    struct flow flow = start_flow(MPI_COMM_WORLD, size, NULL, false);
    bench_program programs[] = {{.name = "library", .run = run_flow, .state = &flow},
                                {.name = "mpi_per_field",
                                 .run = run_brick,
                                 .state = brick_create(&flow.setup, slabs, ONE_PER_FIELD)},
                                {.name = "mpi_packed",
                                 .run = run_brick,
                                 .state = brick_create(&flow.setup, slabs, ONE_PACKED)}};
    const uint64_t checksum = checksum_after_run(&flow);

    for (int c = 1; c < 3; c++) {
        run_brick(programs[c].state);
        bench_check(brick_checksum(programs[c].state) == checksum, programs[c].name);
    }
    bench_compare(label, 3, programs, seconds);
    print_rate(label, size, &programs[0]);
    bench_figure(label, "ratio", fmin(programs[1].relative, programs[2].relative));
    for (int c = 1; c < 3; c++)
        brick_destroy(programs[c].state);
    finish_flow(&flow);
}

static int64_t bytes_sent(const struct flow *flow)
{
    hpf_stats stats;
    hpf_stats_get(flow->context, &stats);
    return stats.bytes_sent;
}

/* The example as it is against another form of it, which must compute and send the same. */
static void against_variant(const char *label, int size, double seconds, const char *name,
                            struct flow variant)
{
    struct flow flow = start_flow(MPI_COMM_WORLD, size, NULL, false);
    bench_program programs[] = {{.name = "library", .run = run_flow, .state = &flow},
                                {.name = name, .run = run_flow, .state = &variant}};

    bench_check(checksum_after_run(&flow) == checksum_after_run(&variant), name);
    bench_check(bytes_sent(&flow) == bytes_sent(&variant), "sending the same bytes");
    bench_compare(label, 2, programs, seconds);
    bench_figure(label, "ratio", programs[1].relative);
    finish_flow(&variant);
    finish_flow(&flow);
}

static void against_manual(const char *label, int size, double seconds)
{
    against_variant(label, size, seconds, "manual", start_flow(MPI_COMM_WORLD, size, NULL, true));
}

static void against_scalar(const char *label, int size, double seconds)
{
    against_variant(label, size, seconds, "scalar",
                    start_flow(MPI_COMM_WORLD, size, sweep_lines_scalar, false));
}

/* The whole problem on rank 0, while the other ranks sleep. */
struct solo {
    struct flow flow;
    struct cores *cores;
    int threads;
};

static void run_solo(void *state)
{
    struct solo *solo = state;

    if (rank == 0) {
        cores_take(solo->cores, solo->threads);
        run_flow(&solo->flow);
        omp_set_num_threads(1);
    }
    cores_sleep_until_all_arrive(solo->cores);
}

static void against_one_core(const char *label, int size, double seconds)
{
    const int usual_threads = omp_get_max_threads();
    struct cores *cores = cores_create();
    struct solo solo[] = {{.cores = cores, .threads = 1}, {.cores = cores, .threads = ranks}};

    omp_set_num_threads(1);
    struct flow flow = start_flow(MPI_COMM_WORLD, size, NULL, false);
    const uint64_t checksum = checksum_after_run(&flow);
    /* Every rank runs a whole problem by itself, which shows what the cores can give together. */
    struct flow copy = start_flow(MPI_COMM_SELF, size, NULL, false);
    bench_check(checksum_after_run(&copy) == checksum, "copies");
    bench_program programs[] = {{.name = "one", .run = run_solo, .state = &solo[0]},
                                {.name = "threads", .run = run_solo, .state = &solo[1]},
                                {.name = "ranks", .run = run_flow, .state = &flow},
                                {.name = "copies", .run = run_flow, .state = &copy}};

    for (int s = 0; s < 2; s++) {
        if (rank == 0) {
            cores_take(cores, solo[s].threads);
            solo[s].flow = start_flow(MPI_COMM_SELF, size, NULL, false);
        }
        run_solo(&solo[s]);
        bench_check(rank != 0 || survey_checksum(&solo[s].flow) == checksum, programs[s].name);
    }
    bench_compare(label, 4, programs, seconds);
    bench_figure(label, "copies_ratio", ranks / programs[3].relative);
    bench_figure(label, "threads_ratio", 1 / programs[1].relative);
    bench_figure(label, "ranks_ratio", 1 / programs[2].relative);
    for (int s = 0; s < 2; s++)
        finish_flow(&solo[s].flow);
    finish_flow(&copy);
    finish_flow(&flow);
    cores_destroy(cores);
    omp_set_num_threads(usual_threads);
}

/* Each share is of the time that the work would take if one resource alone set the pace. */
static void against_roofline(const char *label, int size, double seconds)
{
    struct flow flow = start_flow(MPI_COMM_WORLD, size, NULL, false);
    double cell_steps = pow(size, 3) * STEPS_PER_RUN / ranks;
    bench_program programs[] = {
        {.name = "library", .run = run_flow, .state = &flow},
        {.name = "multiply_add", .run = roofline_multiply_add, .state = &cell_steps},
        {.name = "divide", .run = roofline_divide, .state = &cell_steps}};
    const bench_bandwidth memory = bench_compare_with_memory(label, 3, programs, seconds);
    const double rate = cell_steps * ranks / programs[0].median;

    print_rate(label, size, &programs[0]);
    bench_figure(label, "gflops", rate * CELL_FLOPS / 1e9);
    bench_figure(label, "flops_per_byte", (double)CELL_FLOPS / CELL_BYTES);
    bench_figure(label, "share_of_peak", programs[1].relative);
    bench_figure(label, "share_of_divider", programs[2].relative);
    bench_figure(label, "share_of_memory", rate * CELL_BYTES / memory.copy);
    finish_flow(&flow);
}

/* The peak of everything that the processes hold, against the arrays and against their cells
 * without shadows or padding. */
static void measure_memory(int size)
{
    struct flow flow = start_flow(MPI_COMM_WORLD, size, NULL, false);
    const double cells = FIELDS * sizeof(double) * pow(size, 3);
    const hpf_view view = hpf_array_view(flow.field[DENSITY]);
    const hpf_index planes = view.shadow[2].lo + view.count[2] + view.shadow[2].hi;
    double arrays = FIELDS * sizeof(double) * (double)(view.stride[2] * planes);
    struct rusage usage;
    char label[32];

    run_flow(&flow);
    getrusage(RUSAGE_SELF, &usage);
    double peak = 1024 * (double)usage.ru_maxrss;
    MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &arrays, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    snprintf(label, sizeof label, "memory.%d", size);
    bench_figure(label, "arrays_mb", arrays / 1e6);
    bench_figure(label, "peak_resident_mb", peak / 1e6);
    bench_figure(label, "ratio", peak / arrays);
    bench_figure(label, "ratio_to_cells", peak / cells);
    finish_flow(&flow);
}

static const struct {
    const char *name, *sizes, *help;
    void (*run)(const char *label, int size, double seconds);
} comparisons[] = {
    {"by-hand", "24,128", "against hand-written MPI and OpenMP", against_hand_written},
    {"manual", "64", "derived communication against manual reflects", against_manual},
    {"scalar", "64", "against a build without vectorisation", against_scalar},
    {"scaling", "128", "all ranks, and as many threads, against one", against_one_core},
    {"roofline", "128", "against the peak rates of arithmetic and memory", against_roofline}};

enum { COMPARISONS = sizeof comparisons / sizeof *comparisons };

int main(int argc, char **argv)
{
    const char *chosen[COMPARISONS] = {NULL};
    int memory = 0, threading;
    double seconds = 6;
    struct poptOption options[COMPARISONS + 3] = {
        [COMPARISONS] = {"memory", 0, POPT_ARG_INT, &memory, 0, "peak memory at this size", "N"},
        BENCH_SECONDS_OPTION(&seconds)};
    int sizes[COMPARISONS][MOST_SIZES], count[COMPARISONS];

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int c = 0; c < COMPARISONS; c++)
        options[c] = (struct poptOption){
            comparisons[c].name, 0, POPT_ARG_STRING, &chosen[c], 0, comparisons[c].help, "SIZES"};
    cli_parse(argc, argv, "Time impact3d. With none of the measurements named, make all:", options);
    cli_require(memory == 0 || (memory >= 4 && memory <= LARGEST_SIZE),
                "--memory %d: not from 4 to %d", memory, LARGEST_SIZE);

    bool all = memory == 0;
    for (int c = 0; c < COMPARISONS; c++)
        all = all && !chosen[c];
    for (int c = 0; c < COMPARISONS; c++) {
        const char *list = all ? comparisons[c].sizes : chosen[c];
        char option[32];
        snprintf(option, sizeof option, "--%s", comparisons[c].name);
        count[c] = list ? bench_list(option, list, 4, LARGEST_SIZE, MOST_SIZES, sizes[c]) : 0;
        for (int s = 0; s < count[c]; s++)
            cli_require(sizes[c][s] % 2 == 0, "%s %d: not even", option, sizes[c][s]);
    }
    cli_require(memory % 2 == 0, "--memory %d: not even", memory);

    /* First, because a peak cannot be reset. */
    if (all || memory)
        measure_memory(all ? 256 : memory);
    for (int c = 0; c < COMPARISONS; c++)
        for (int s = 0; s < count[c]; s++) {
            char label[32];
            snprintf(label, sizeof label, "%s.%d", comparisons[c].name, sizes[c][s]);
            comparisons[c].run(label, sizes[c][s], seconds);
        }
    return MPI_Finalize();
}

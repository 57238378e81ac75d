/* The direct solvers on a cube that is cut into slabs, each against a copy of that cube. */
#include "common/harness.h"

#include <hpfrt_solve.h>
#include <math.h>
#include <stdlib.h>

enum { MOST = 16 };

typedef struct {
    hpf_array *in, *out;
    hpf_fft *fft;
    hpf_lines *lines;
    hpf_poisson *poisson;
} problem;

static void copy(void *state)
{
    const problem *p = state;

    hpf_assign(p->out, NULL, p->in, NULL);
    hpf_device_wait(hpf_map_context(hpf_array_map(p->in)));
}

static void forward(void *state)
{
    const problem *p = state;

    hpf_fft_forward(p->fft, p->out, p->in);
}

static void backward(void *state)
{
    const problem *p = state;

    hpf_fft_backward(p->fft, p->out, p->in, NULL);
}

static void solve_lines(void *state)
{
    const problem *p = state;

    hpf_lines_solve(p->lines, p->out, p->in);
}

static void solve_poisson(void *state)
{
    const problem *p = state;

    hpf_poisson_solve(p->poisson, p->out, p->in, NULL);
}

typedef struct {
    hpf_array *in, *out;
    int count;
    problem problem[MOST];
    bench_program program[MOST];
} contest;

static problem *enter(contest *c, const char *name, void (*run)(void *))
{
    problem *p = &c->problem[c->count];

    *p = (problem){.in = c->in, .out = c->out};
    c->program[c->count++] = (bench_program){.name = name, .run = run, .state = p};
    return p;
}

static void enter_fft(contest *c)
{
    problem *there = enter(c, "forward", forward), *back = enter(c, "backward", backward);

    hpf_fft_create(c->in, &(hpf_fft_options){.transposed = true}, &there->fft);
    hpf_fft_create_spectrum(there->fft, "spectrum", &there->out);
    back->fft = there->fft;
    back->in = there->out;
}

static void enter_lines(contest *c)
{
    static const char *const names[] = {"tridiagonal_x", "tridiagonal_y", "tridiagonal_z"};
    hpf_line_system system = {.band = {{.constant = -1}, {.constant = 3}, {.constant = -1}}};
    const hpf_line_system wide = {.dim = 2,
                                  .bands = 5,
                                  .band = {{.constant = 1},
                                           {.constant = -4},
                                           {.constant = 7},
                                           {.constant = -4},
                                           {.constant = 1}},
                                  .cyclic = true};

    for (system.dim = 0; system.dim < 3; system.dim++)
        hpf_lines_create(c->in, &system, &enter(c, names[system.dim], solve_lines)->lines);
    hpf_lines_create(c->in, &wide, &enter(c, "cyclic_pentadiagonal_z", solve_lines)->lines);
    system.dim = 2;
    system.band[0] = (hpf_band){.by_element = c->in};
    hpf_lines_create(c->in, &system, &enter(c, "by_element_z", solve_lines)->lines);
}

static void enter_poisson(contest *c)
{
    static const char *const names[] = {"periodic", "channel", "duct", "box"};
    hpf_poisson_options options = {0};

    for (int walls = 0; walls < 4; walls++) {
        if (walls > 0)
            options.axis[3 - walls] = (hpf_grid_axis){.lower = HPF_NEUMANN, .upper = HPF_NEUMANN};
        hpf_poisson_create(c->in, &options, &enter(c, names[walls], solve_poisson)->poisson);
    }
}

/* The same plane everywhere. */
static void fill(hpf_array *array, int size, hpf_context *context)
{
    double *values = bench_alloc((size_t)size * (size_t)size * sizeof(double));
    hpf_array *plane;
    hpf_map *map;

    for (int i = 0; i < size * size; i++)
        values[i] = sin(i);
    hpf_map_create(context, 2, (hpf_bounds[]){{1, size}, {1, size}}, "(*, *)", &map);
    hpf_array_create(map, HPF_DOUBLE, NULL, &plane);
    hpf_split(plane, NULL, values, HPF_EVERY_RANK, NULL);
    hpf_spread(array, plane, 2);
    free(values);
}

int main(int argc, char **argv)
{
    static const char *const families[] = {"fft", "lines", "poisson", "all", NULL};
    static void (*const entries[])(contest *) = {enter_fft, enter_lines, enter_poisson};
    int size = 192, single = 0, device = 0;
    char *only = NULL;
    double seconds = 2;
    struct poptOption table[] = {
        {"size", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &size, 0, "edge of the cube", "N"},
        {"only", 0, POPT_ARG_STRING, &only, 0, "fft, lines or poisson", "NAME"},
        {"single", 0, POPT_ARG_NONE, &single, 0, "in single precision", NULL},
        {"device", 0, POPT_ARG_NONE, &device, 0, "on the GPU", NULL},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time the FFT, line solves and Poisson solves against a copy.", table);
    cli_require(size >= 2 && size <= 2048, "--size must be from 2 to 2048");
    const int chosen = cli_choice("--only", only ? only : "all", families);
    for (int family = 0; family < 3; family++) {
        const hpf_array_options options = {.memory = device ? HPF_DEVICE : HPF_HOST};
        contest c = {0};
        hpf_context *context;
        hpf_map *map;
        if (chosen != family && chosen != 3)
            continue;
        hpf_init(MPI_COMM_WORLD, NULL, &context);
        hpf_map_create(context, 3, (hpf_bounds[]){{1, size}, {1, size}, {1, size}},
                       "(*, *, BALANCED)", &map);
        hpf_array_create(map, single ? HPF_FLOAT : HPF_DOUBLE, &options, &c.in);
        hpf_array_create(map, single ? HPF_FLOAT : HPF_DOUBLE, &options, &c.out);
        fill(c.in, size, context);
        enter(&c, "copy", copy);
        entries[family](&c);
        bench_compare(families[family], c.count, c.program, seconds);
        hpf_finalize(&context);
    }
    free(only);
    return MPI_Finalize();
}

/* What a schedule costs to build, and what reuse, aggregation and coalescing each buy. */
#include "exchange/dmda.h"
#include "exchange/library.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHIFTS = 2 * WIDTH, LABEL_SIZE = 64 };

static hpf_stats stats_of(const hpf_context *context)
{
    hpf_stats stats;

    hpf_stats_get(context, &stats);
    return stats;
}

/* Bounds that no map has had, so that the cache cannot know the schedule. */
static hpf_map *unseen_map(hpf_context *context, exchange_case shape)
{
    static hpf_index first = 1;

    return library_map(context, shape, ++first);
}

typedef struct {
    hpf_context *context;
    exchange_case shape;
    hpf_map *map;
    hpf_schedule *schedule;
    int64_t builds;
} building;

static void prepare_build(void *state)
{
    building *self = state;

    hpf_schedule_destroy(&self->schedule);
    hpf_map_destroy(&self->map);
    self->map = unseen_map(self->context, self->shape);
}

/* All 26 faces, edges and corners, although the exchange that it is compared with has two. */
static void run_build(void *state)
{
    static const hpf_width width[3] = {{WIDTH, WIDTH}, {WIDTH, WIDTH}, {WIDTH, WIDTH}};
    static const hpf_halo halo = {.width = width, .periodic = {true, true, true}};
    building *self = state;

    hpf_schedule_reflect(self->map, &halo, &self->schedule);
    self->builds++;
}

static void compare_building(hpf_context *context, exchange_case shape, double seconds)
{
    building builds[2] = {{.context = context, .shape = shape},
                          {.context = context, .shape = {10 * shape.edge, shape.axis}}};
    bench_program programs[2 + BY_HAND] = {
        {.name = "schedule", .run = run_build, .state = &builds[0], .prepare = prepare_build},
        {.name = "tenfold", .run = run_build, .state = &builds[1], .prepare = prepare_build}};
    const int by_hand = by_hand_programs(shape, &programs[2]);
    const int64_t before = stats_of(context).schedules_built;
    char label[LABEL_SIZE];

    snprintf(label, sizeof label, "build.axis%d", shape.axis);
    bench_compare(label, 2 + by_hand, programs, seconds);
    bench_check(stats_of(context).schedules_built - before == builds[0].builds + builds[1].builds,
                "building a schedule in every run");
    exchange_finish(by_hand, &programs[2]);
    for (int b = 0; b < 2; b++) {
        hpf_schedule_destroy(&builds[b].schedule);
        hpf_map_destroy(&builds[b].map);
    }
    bench_figure(label, "share_of_one_exchange",
                 programs[0].median / bench_fastest(by_hand, &programs[2])->median);
    bench_figure(label, "growth_at_tenfold_edge", programs[1].median / programs[0].median);
}

/* One set of arrays serves all the forms below, so that none is luckier with its addresses. */
typedef struct {
    library_exchange *fields;
    hpf_schedule *schedule;
    hpf_plan *plan;
    hpf_array *unseen[FIELDS]; /* the same storage, on a new map each time */
    hpf_index offsets[SHIFTS][3];
    hpf_stencil whole[FIELDS], single[SHIFTS][FIELDS];
} forms;

static void prepare_form(void *state)
{
    exchange_step(((forms *)state)->fields);
}

static void run_cached(void *state)
{
    library_reflect(((forms *)state)->fields);
}

static void run_plan(void *state)
{
    hpf_plan_run(((forms *)state)->plan);
}

static hpf_plan *make_plan(const forms *self)
{
    hpf_array *const *arrays = self->fields->arrays;
    hpf_plan *plan = NULL;

    hpf_plan_create(self->fields->context, &plan);
    for (int f = 0; f < FIELDS; f++)
        hpf_plan_add(plan, self->schedule, arrays[f], arrays[f], HPF_COPY);
    return plan;
}

static void run_new_plan(void *state)
{
    hpf_plan *plan = make_plan(state);

    hpf_plan_run(plan);
    hpf_plan_destroy(&plan);
}

static void prepare_nothing_kept(void *state)
{
    forms *self = state;
    const library_exchange *fields = self->fields;
    hpf_map *map = unseen_map(fields->context, fields->base.shape);

    for (int f = 0; f < FIELDS; f++) {
        const hpf_view view = hpf_array_view(fields->arrays[f]);
        hpf_array_destroy(&self->unseen[f]);
        hpf_array_wrap(map, HPF_DOUBLE, &fields->options, view.base, view.stride, &self->unseen[f]);
    }
    hpf_map_destroy(&map);
    prepare_form(state);
}

static void run_nothing_kept(void *state)
{
    const forms *self = state;

    hpf_reflect(FIELDS, self->unseen, &self->fields->halo);
}

static void run_field_by_field(void *state)
{
    const library_exchange *fields = ((forms *)state)->fields;

    for (int f = 0; f < FIELDS; f++)
        hpf_reflect(1, &fields->arrays[f], &fields->halo);
}

static void run_shift_by_shift(void *state)
{
    const forms *self = state;

    for (int s = 0; s < SHIFTS; s++)
        hpf_reflect_stencils(FIELDS, self->fields->arrays, self->single[s]);
}

static void run_stencil(void *state)
{
    const forms *self = state;

    hpf_reflect_stencils(FIELDS, self->fields->arrays, self->whole);
}

static void open_forms(hpf_context *context, exchange_case shape, forms *self)
{
    *self = (forms){.fields = library_open(context, shape, false)};
    hpf_schedule_reflect(hpf_array_map(self->fields->arrays[0]), &self->fields->halo,
                         &self->schedule);
    self->plan = make_plan(self);
    for (int s = 0; s < SHIFTS; s++)
        self->offsets[s][shape.axis] = s < WIDTH ? s - WIDTH : s - WIDTH + 1;
    for (int f = 0; f < FIELDS; f++) {
        self->whole[f] = (hpf_stencil){.count = SHIFTS, .offsets = &self->offsets[0][0]};
        self->whole[f].periodic[shape.axis] = true;
        for (int s = 0; s < SHIFTS; s++) {
            self->single[s][f] = self->whole[f];
            self->single[s][f].count = 1;
            self->single[s][f].offsets = self->offsets[s];
        }
    }
}

static void close_forms(forms *self)
{
    hpf_plan_destroy(&self->plan);
    hpf_schedule_destroy(&self->schedule);
    for (int f = 0; f < FIELDS; f++)
        hpf_array_destroy(&self->unseen[f]);
    exchange_finish(1, &(bench_program){.name = "the library's forms", .state = self->fields});
}

static void print_traffic(const char *label, const hpf_context *context, const bench_program *form)
{
    char key[2 * LABEL_SIZE];

    form->prepare(form->state);
    const hpf_stats before = stats_of(context);
    form->run(form->state);
    const hpf_stats after = stats_of(context);
    snprintf(key, sizeof key, "%s.%s.messages", label, form->name);
    cli_result(key, "%lld", (long long)(after.messages_sent - before.messages_sent));
    snprintf(key, sizeof key, "%s.%s.bytes", label, form->name);
    cli_result(key, "%lld", (long long)(after.bytes_sent - before.bytes_sent));
}

static void compare_forms(hpf_context *context, const char *variant, exchange_case shape,
                          double seconds)
{
    enum { PLAN, CACHED, NEW_PLAN, NOTHING_KEPT, BY_FIELD, BY_SHIFT, STENCIL, FORMS };
    forms state;
    bench_program form[FORMS] = {[PLAN] = {.name = "plan", .run = run_plan},
                                 [CACHED] = {.name = "cached_call", .run = run_cached},
                                 [NEW_PLAN] = {.name = "new_plan", .run = run_new_plan},
                                 [NOTHING_KEPT] = {.name = "nothing_kept", .run = run_nothing_kept},
                                 [BY_FIELD] = {.name = "field_by_field", .run = run_field_by_field},
                                 [BY_SHIFT] = {.name = "shift_by_shift", .run = run_shift_by_shift},
                                 [STENCIL] = {.name = "stencil", .run = run_stencil}};
    char label[LABEL_SIZE];

    snprintf(label, sizeof label, "%s.axis%d", variant, shape.axis);
    open_forms(context, shape, &state);
    for (int f = 0; f < FORMS; f++) {
        form[f].state = &state;
        form[f].prepare = f == NOTHING_KEPT ? prepare_nothing_kept : prepare_form;
    }
    bench_compare(label, FORMS, form, seconds);
    for (int f = 0; f < FORMS; f++)
        print_traffic(label, context, &form[f]);
    close_forms(&state);
    bench_figure(label, "cached_call_over_plan", form[CACHED].median / form[PLAN].median);
    bench_figure(label, "gain_from_reuse", form[NOTHING_KEPT].median / form[CACHED].median);
    bench_figure(label, "gain_from_aggregation", form[BY_FIELD].median / form[CACHED].median);
    bench_figure(label, "gain_from_coalescing", form[BY_SHIFT].median / form[STENCIL].median);
}

#ifdef HAVE_PETSC
static void compare_petsc(hpf_context *context, exchange_case shape, double seconds)
{
    building build = {.context = context, .shape = shape};
    bench_program programs[] = {
        {.name = "schedule", .run = run_build, .state = &build, .prepare = prepare_build},
        {.name = "petsc_dmda", .run = dmda_set_up, .state = &shape}};

    dmda_start();
    bench_compare("set_up", 2, programs, seconds);
    dmda_stop();
    hpf_schedule_destroy(&build.schedule);
    hpf_map_destroy(&build.map);
    bench_figure("set_up", "ratio_to_petsc_dmda", programs[1].median / programs[0].median);
}
#endif

static void require_edge(const char *option, int edge)
{
    cli_require(edge >= WIDTH && edge <= LONGEST_EDGE, "%s %d: not from %d to %d", option, edge,
                WIDTH, LONGEST_EDGE);
}

int main(int argc, char **argv)
{
    const char *axis_list = "0,1,2";
    int build_edge = 32, edge = 16, petsc_edge = 128, provided = 0, axes[3];
    double seconds = 0.5;
    const unsigned number = POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT;
    struct poptOption options[] = {
        {"build-edge", 0, number, &build_edge, 0, "edge at which schedules are built", "N"},
        {"edge", 0, number, &edge, 0, "edge at which the forms of exchange are compared", "N"},
#ifdef HAVE_PETSC
        {"petsc-edge", 0, number, &petsc_edge, 0, "edge at which a DMDA is set up", "N"},
#endif
        {"axes", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &axis_list, 0,
         "axes to split; 0 is the fastest in memory", "LIST"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(argc, argv,
              "Time the building of schedules, and what reuse, aggregation and "
              "coalescing buy.",
              options);
    require_edge("--build-edge", build_edge);
    require_edge("--edge", edge);
    require_edge("--petsc-edge", petsc_edge);
    const int axis_count = bench_list("--axes", axis_list, 0, 2, 3, axes);
    hpf_context *usual = library_context(NULL), *through_mpi = library_context("mpi");
    cli_result("ranks", "%d", hpf_context_size(usual));
    for (int a = 0; a < axis_count; a++) {
        compare_building(usual, (exchange_case){build_edge, axes[a]}, seconds);
        compare_forms(usual, "hpfrt", (exchange_case){edge, axes[a]}, seconds);
        compare_forms(through_mpi, "hpfrt_mpi", (exchange_case){edge, axes[a]}, seconds);
    }
#ifdef HAVE_PETSC
    compare_petsc(usual, (exchange_case){petsc_edge, axes[0]}, seconds);
#endif
    hpf_finalize(&through_mpi);
    hpf_finalize(&usual);
    cli_result("check", "passed");
    MPI_Finalize();
    return EXIT_SUCCESS;
}

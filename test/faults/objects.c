/* Too little memory for contexts, maps, arrays and files. */
#include "faults/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const hpf_bounds square[] = {{1, 8}, {1, 8}};

SCENARIO(contexts)
{
    must(hpf_finalize(&job.context));
    MAKING(job.context,
           hpf_init(MPI_COMM_WORLD, &(hpf_context_options){.errors = HPF_ERRORS_RETURN},
                    &job.context));
    must(hpf_reflect(1, (hpf_array *[]){sample(cube(1, "(BLOCK)"), HPF_INT32, NULL)}, NULL));
    COLLECTIVE(hpf_finalize(&job.context));
}

/* The report itself may be lost, but nothing else. */
SCENARIO(recording)
{
    hpf_context *task = NULL;

    must(hpf_finalize(&job.context));
    setenv("HPFRT_REPORT", "json:/dev/null", 1);
    setenv("HPFRT_TRACE", "/dev/null", 1);
    MAKING(job.context,
           hpf_init(MPI_COMM_WORLD, &(hpf_context_options){.errors = HPF_ERRORS_RETURN},
                    &job.context));
    unsetenv("HPFRT_REPORT");
    unsetenv("HPFRT_TRACE");
    const hpf_map *home = cube(1, "(BLOCK)");
    MAKING(task, hpf_task_create(home, &task));
    LOCAL(hpf_profile_begin(task, "region"));
    COLLECTIVE(hpf_finalize(&job.context));
}

static void record_text(const hpf_map *map)
{
    char text[200] = "";

    LOCAL(hpf_map_text(map, sizeof text, text, NULL));
    record(text, strlen(text));
}

SCENARIO(maps)
{
    const hpf_bounds mine[] = {{2 * (job.size - job.rank), 2 * (job.size - job.rank) + 1}};
    const hpf_distribution dealt = {.dim = {{.format = HPF_CYCLIC, .block = 2}}};
    hpf_map *tables = NULL, *aligned = NULL, *adopted = NULL, *plain = NULL, *root = NULL;
    MPI_Comm row = MPI_COMM_NULL;

    MAKING(tables,
           hpf_map_create(job.context, 2, square,
                          "(INDIRECT(0,1,1,0,1,0,0,0), GEN_BLOCK(8)) RANKS (1, 0)", &tables));
    MAKING(aligned, hpf_map_align(tables, 1, &(hpf_bounds){1, 4}, "(i) WITH (2*i, *)", &aligned));
    MAKING(adopted, hpf_map_from_local(job.context, 1, mine, &adopted));
    MAKING(plain, hpf_map_create_struct(job.context, 2, square, &dealt, &plain));
    LOCAL_MAKING(root, hpf_map_template(aligned, &root));
    record_text(root);
    record_text(aligned);
    record_text(adopted);
    COLLECTIVE(hpf_map_comm(plain, (bool[]){true, false}, &row));
    MPI_Comm_free(&row);
}

SCENARIO(inquiries)
{
    const hpf_map *map = cube(1, "(CYCLIC(3))");
    hpf_stretch stretches[8] = {0};
    hpf_bounds blocks[8] = {0};
    hpf_index count = 0, local[2];
    int ranks[2];

    LOCAL(hpf_map_stretches(map, 0, 0, &(hpf_range){8, 1, -2}, 8, stretches, &count));
    LOCAL(hpf_map_blocks(map, 0, 0, 8, blocks, &count));
    COLLECTIVE(hpf_map_locate(map, 2, (hpf_index[]){8, 4}, ranks, local));
    record(stretches, sizeof stretches);
    record(blocks, sizeof blocks);
    record(ranks, sizeof ranks);
}

SCENARIO(distributed_tables)
{
    hpf_array *owners = sample(cube(1, "(CYCLIC)"), HPF_INT32, NULL);
    const hpf_view view = hpf_array_view(owners);
    hpf_map *map = NULL;
    hpf_schedule *schedule = NULL;
    hpf_index local[2];
    int ranks[2];

    for (hpf_index i = 0; i < view.count[0]; i++)
        ((int32_t *)view.data)[i] %= job.size;
    MAKING(map, hpf_map_from_owners(owners, &map));
    COLLECTIVE(hpf_map_locate(map, 2, (hpf_index[]){8, 3}, ranks, local));
    record(ranks, sizeof ranks);
    hpf_array *spread = sample(map, HPF_DOUBLE, NULL);
    TWICE(hpf_assign(spread, NULL, owners, NULL));
    MAKING(schedule, hpf_schedule_assign(map, NULL, hpf_array_map(owners), NULL, &schedule));
}

SCENARIO(arrays)
{
    const hpf_array_options options = {.name = "rho", .shadow = {{1, 1}}};
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *made = NULL, *wrapped = NULL;
    void *memory = NULL;

    MAKING(made, hpf_array_create(map, HPF_DOUBLE, &options, &made));
    LOCAL_MAKING(memory, hpf_shared_alloc(job.context, 4096, &memory));
    MAKING(wrapped, hpf_array_wrap(map, HPF_DOUBLE, &options, memory, NULL, &wrapped));
    COLLECTIVE(hpf_array_set_boundary(
        made, 0, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_CONSTANT, .value = &(double){3}}));
    COLLECTIVE(hpf_array_destroy(&wrapped));
    LOCAL(hpf_shared_free(job.context, memory));
    COLLECTIVE(hpf_array_destroy(&made));
}

/* From the second round on, the arrays are kept; from the third, they are made from spares. */
SCENARIO(temporaries)
{
    const hpf_map *map[] = {cube(1, "(BLOCK)"), cube(1, "(BLOCK) RANKS (1, 0)")};
    hpf_array *lasting = sample(map[0], HPF_DOUBLE, NULL);

    for (int round = 0; round < 3; round++) {
        hpf_array *temporary = NULL;
        MAKING(temporary, hpf_array_create(map[1], HPF_DOUBLE, NULL, &temporary));
        COLLECTIVE(hpf_array_promise_to_mark(temporary));
        COLLECTIVE(hpf_assign(temporary, NULL, lasting, NULL));
        COLLECTIVE(hpf_realign(temporary, map[0], NULL));
        COLLECTIVE(hpf_accumulate(lasting, NULL, temporary, NULL, HPF_SUM));
        COLLECTIVE(hpf_array_destroy(&temporary));
    }
}

static void do_nothing(const hpf_box *box)
{
    (void)box;
}

SCENARIO(views_and_growth)
{
    hpf_array *parent = sample(cube(1, "(BLOCK)"), HPF_DOUBLE, NULL), *view = NULL;

    MAKING(view, hpf_array_section(parent, &(hpf_range){7, 2, -1},
                                   &(hpf_section_options){.name = "view", .lower = &(hpf_index){2}},
                                   &view));
    COLLECTIVE(hpf_array_grow_shadow(parent, &(hpf_width){3, 3}));
    TWICE(hpf_loop_run(
        &(hpf_loop){.kernel = do_nothing,
                    .use = {HPF_READS_AT(view, "star(2)"), HPF_READS_AT(parent, "(1)")},
                    .home = hpf_array_map(parent),
                    .section = &(hpf_range){4, 5, 1}}));
    COLLECTIVE(hpf_array_destroy(&view));
}

SCENARIO(tasks)
{
    const hpf_map *home = cube(1, "(BLOCK) RANKS (1, 0)");
    hpf_array *lent = sample(home, HPF_DOUBLE, NULL), *borrowed = NULL;
    hpf_context *task = NULL;

    must(hpf_array_set_boundary(lent, 0, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_EDGE}));
    MAKING(task, hpf_task_create(home, &task));
    /* Ranks outside the task see no error. */
    if (task)
        ATTEMPT(hpf_task_borrow(task, lent, &borrowed), job.size == 2, borrowed);
}

SCENARIO(scalapack_matrices)
{
    const hpf_blacs_grid grid = {.rows = job.size, .columns = 1, .row = job.rank};
    const int given[HPF_DESCRIPTOR_LENGTH] = {1, 0, 8, 8, 2, 2, 0, 0, 8};
    int descriptor[HPF_DESCRIPTOR_LENGTH];
    static double data[8 * 8];
    hpf_array *matrix = NULL;

    MAKING(matrix, hpf_scalapack_wrap(job.context, HPF_DOUBLE, NULL, data, given, &grid, &matrix));
    COLLECTIVE(hpf_scalapack_describe(matrix, &grid, descriptor));
    record(descriptor, sizeof descriptor);
}

SCENARIO(redistribution)
{
    const hpf_map *from = cube(2, "(BLOCK, *)"), *to = cube(2, "(*, CYCLIC)");
    hpf_map *aligned = NULL;

    must(hpf_map_align(from, 1, square, "(i) WITH (i, *)", &aligned));
    sample(from, HPF_DOUBLE, NULL);
    sample(aligned, HPF_INT32, NULL);
    COLLECTIVE(hpf_redistribute(to, from, NULL));
}

SCENARIO(balancing)
{
    const hpf_map *from = cube(2, "(BLOCK, CYCLIC)");
    const hpf_array *weights = sample(from, HPF_INT32, NULL);
    hpf_map *to = NULL;

    MAKING(to, hpf_map_balance(weights, &to));
    must(hpf_redistribute(to, from, NULL));
}

SCENARIO(realignment_under_a_cap)
{
    hpf_array *array = sample(cube(2, "(BLOCK, *)"), HPF_DOUBLE, NULL);
    const hpf_map *to = cube(2, "(*, BLOCK)");

    COLLECTIVE(hpf_realign(array, to, &(hpf_remap_options){.memory_cap = 1 << 20}));
}

TEST_SUITE("objects", contexts, recording, maps, inquiries, distributed_tables, arrays, temporaries,
           views_and_growth, tasks, scalapack_matrices, redistribution, balancing,
           realignment_under_a_cap)

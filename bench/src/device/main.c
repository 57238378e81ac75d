/* Exchanges on a GPU against hand-written CUDA. Every run ends by waiting for the GPU. */
#include "common/gpu.h"
#include "common/harness.h"
#include "hand.h"
#include "hpfrt.h"

#include <stdlib.h>

enum { FIELDS = 5, FACES = 2 * FIELDS, SQUARE = 8192 };

typedef struct {
    hpf_context *context;
    int rank, size;
    hpf_array *array[FIELDS];
    hand_field field[FIELDS];
    double *sent, *received; /* pinned planes: the lower ones, then the upper */
    double sum;
} state;

static void make_fields(state *s, int count, hpf_index edge, hpf_index planes)
{
    const hpf_array_options options = {.memory = HPF_DEVICE, .shadow = {{1, 1}, {1, 1}, {1, 1}}};
    hpf_map *map = NULL;

    hpf_map_create(s->context, 3, (hpf_bounds[]){{0, edge - 1}, {0, edge - 1}, {0, planes - 1}},
                   "(*, *, BLOCK)", &map);
    for (int f = 0; f < count; f++) {
        hpf_array_destroy(&s->array[f]);
        hpf_array_create(map, HPF_DOUBLE, &options, &s->array[f]);
        const hpf_view view = hpf_array_view(s->array[f]);
        s->field[f] = (hand_field){view.data,
                                   {view.count[0], view.count[1], view.count[2]},
                                   {1, view.stride[1], view.stride[2]},
                                   view.first[2]};
        hand_number(s->field[f]);
    }
    hpf_map_destroy(&map);
}

static void reflect(void *argument)
{
    const state *s = argument;

    hpf_reflect(FIELDS, s->array, &(hpf_halo){.periodic = {true, true, true}, .orthogonal = true});
    gpu_wait();
}

static size_t plane_cells(const hand_field *field)
{
    return (size_t)(field->count[1] * field->stride[1]);
}

/* The planes of all fields go in one message each way, while the GPU wraps the other faces. */
static void reflect_by_hand(void *argument)
{
    const state *s = argument;
    const size_t cells = plane_cells(s->field), bytes = cells * sizeof(double);
    const long step = s->field->stride[2], count = s->field->count[2];
    const int peer[] = {(s->rank + s->size - 1) % s->size, (s->rank + 1) % s->size};
    MPI_Request requests[4];

    for (size_t n = 0; s->size > 1 && n < FACES; n++)
        hand_copy(s->sent + n * cells,
                  s->field[n % FIELDS].data + (n < FIELDS ? 0 : (count - 1) * step), bytes);
    if (s->size > 1)
        gpu_wait();
    for (int f = 0; f < FIELDS; f++)
        for (int dim = 0; dim < (s->size > 1 ? 2 : 3); dim++)
            hand_wrap_faces(s->field[f], dim);
    if (s->size > 1) {
        for (int side = 0; side < 2; side++) {
            const size_t at = (size_t)side * FIELDS * cells;
            MPI_Irecv(s->received + at, (int)(FIELDS * cells), MPI_DOUBLE, peer[side], 1 - side,
                      MPI_COMM_WORLD, &requests[side]);
            MPI_Isend(s->sent + at, (int)(FIELDS * cells), MPI_DOUBLE, peer[side], side,
                      MPI_COMM_WORLD, &requests[2 + side]);
        }
        MPI_Waitall(4, requests, (MPI_Status[4]){{0}});
        for (size_t n = 0; n < FACES; n++)
            hand_copy(s->field[n % FIELDS].data + (n < FIELDS ? -step : count * step),
                      s->received + n * cells, bytes);
    }
    gpu_wait();
}

static void compare_reflects(state *s, int edge, double seconds)
{
    bench_program both[] = {{.name = "hpfrt", .run = reflect, .state = s},
                            {.name = "hand", .run = reflect_by_hand, .state = s}};
    hpf_stats once;

    make_fields(s, FIELDS, edge, edge);
    s->sent = hand_pinned(FACES * plane_cells(s->field) * sizeof(double));
    s->received = hand_pinned(FACES * plane_cells(s->field) * sizeof(double));
    for (int c = 0; c < 2; c++) {
        for (int f = 0; f < FIELDS; f++)
            hand_number(s->field[f]);
        both[c].run(s);
        for (int f = 0; f < FIELDS; f++)
            bench_check(hand_count_wrong(s->field[f], edge, false) == 0, both[c].name);
    }
    hpf_stats_get(s->context, &once);
    bench_compare("reflect", 2, both, seconds);
    bench_figure("reflect", "bytes_through_host", (double)once.bytes_from_device);
    bench_figure("reflect", "ratio", both[1].relative);
    hand_pinned_free(s->sent);
    hand_pinned_free(s->received);
}

static void copy(void *argument)
{
    const state *s = argument;

    hand_copy(s->field[1].data, s->field[0].data, sizeof(double) * SQUARE * SQUARE);
    gpu_wait();
}

static void transpose(void *argument)
{
    const state *s = argument;

    hpf_transpose(s->array[1], s->array[0], (int[]){1, 0, 2});
    gpu_wait();
}

static void assign(void *argument)
{
    const state *s = argument;

    hpf_assign(s->array[1], NULL, s->array[0], NULL);
    gpu_wait();
}

static void sum(void *argument)
{
    state *s = argument;
    hpf_reduce(1, &(hpf_reduction){.result = &s->sum, .array = s->array[0], .op = HPF_SUM});
}

static void compare_with_copy(state *s, double seconds)
{
    const double cells = (double)SQUARE * SQUARE;
    bench_program all[] = {{.name = "copy", .run = copy, .state = s},
                           {.name = "transpose", .run = transpose, .state = s},
                           {.name = "assign", .run = assign, .state = s},
                           {.name = "sum", .run = sum, .state = s}};

    make_fields(s, 2, SQUARE, 1);
    transpose(s);
    bench_check(hand_count_wrong(s->field[1], 1, true) == 0, "the transpose");
    bench_compare("square", 4, all, seconds);
    const double expected = cells * (1 + (SQUARE - 1) * (1 + 0x1p16) / 2);
    bench_check(s->sum > expected * (1 - 1e-12) && s->sum < expected * (1 + 1e-12), "the sum");
    bench_figure("square", "copy.gb_per_second", 2e-9 * sizeof(double) * cells / all[0].median);
    bench_figure("square", "transpose.share_of_copy", 1 / all[1].relative);
    bench_figure("square", "assign.share_of_copy", 1 / all[2].relative);
    bench_figure("square", "sum.share_of_copy", 0.5 / all[3].relative);
}

int main(int argc, char **argv)
{
    int edge = 256;
    double seconds = 2;
    struct poptOption options[] = {{"edge", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &edge, 0,
                                    "cells along each side of the reflected cube", "N"},
                                   BENCH_SECONDS_OPTION(&seconds),
                                   POPT_TABLEEND};
    state s = {0};

    MPI_Init(&argc, &argv);
    cli_parse(argc, argv, "Time exchanges on a GPU against hand-written CUDA.", options);
    hpf_init(MPI_COMM_WORLD, NULL, &s.context);
    s.rank = hpf_context_rank(s.context);
    s.size = hpf_context_size(s.context);
    cli_require(edge > 0 && edge <= 2048 && edge % s.size == 0,
                "--edge must be a multiple of the ranks, up to 2048");
    hpf_device_open(s.context, NULL);
    cli_result("card", "%s", gpu_name());
    compare_reflects(&s, edge, seconds);
    if (s.size == 1)
        compare_with_copy(&s, seconds);
    cli_result("check", "passed");
    hpf_finalize(&s.context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}

/* The schedules of every rank of a pretend job, played out by hand against the serial model. */
#include "support/random_movement.h"

#include <stdio.h>
#include <string.h>

static random_movement model;

/* A movement, with the source element that each target element should get. */
typedef struct {
    hpfi_map *map[2];
    hpfi_movement call;
    hpf_index (*source_of)(hpf_index target);
    hpfi_schedule **schedule; /* by rank */
} pretend_job;

static hpfi_schedule *schedule_of(const pretend_job *job, int rank)
{
    const hpfi_ends ends = {{job->map[HPFI_TO], job->map[HPFI_FROM]}, {"to", "from"}};
    hpfi_schedule_cache cache;
    hpfi_schedule *schedule = NULL;

    hpfi_schedule_cache_init(&cache, rank, 0);
    if (hpfi_schedule_movement(&cache, &ends, &job->call, &schedule) != HPF_SUCCESS)
        ck_abort_msg("%s", hpfi_message());
    return schedule;
}

static hpf_index offset_of(const hpfi_line *line, hpfi_endpoint side, hpf_index trip)
{
    const hpfi_line_side *how = &line->side[side];
    hpf_index run = 0;

    if (!how->starts)
        return trip * how->step;
    if (!line->lengths)
        return how->starts[trip];
    for (; trip >= line->lengths[run]; run++)
        trip -= line->lengths[run];
    return how->starts[run] + trip * how->step;
}

/* The number of the element that a rank has as a piece's nth, or -1 if that is not its own. */
static hpf_index element_of(const hpfi_map *map, int rank, const hpfi_piece *piece,
                            hpfi_endpoint side, hpf_index nth)
{
    const hpfi_place place = hpfi_map_place(map, rank);
    hpf_index local[HPF_MAX_DIMS], number = 0;

    memcpy(local, piece->origin[side], sizeof local);
    for (int l = 0; l < piece->lines; nth /= piece->line[l++].count)
        local[piece->line[l].side[side].dim] +=
            offset_of(&piece->line[l], side, nth % piece->line[l].count);
    for (int d = map->ndims - 1; d >= 0; d--) {
        const hpfi_dim *dim = &map->dim[d];
        if (!place.holds || local[d] < 0 || local[d] >= hpfi_dim_count(dim, place.part[d]))
            return -1;
        number = number * dim->extent + hpfi_dim_global(dim, place.part[d], local[d]) - dim->lo;
    }
    return number;
}

static bool same_loops(const hpfi_piece *a, const hpfi_piece *b)
{
    bool same = a->lines == b->lines && !memcmp(a->origin, b->origin, sizeof a->origin);

    for (int l = 0; l < a->lines && same; l++) {
        same = a->line[l].count == b->line[l].count && a->line[l].runs == b->line[l].runs;
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
            same &= a->line[l].side[side].dim == b->line[l].side[side].dim &&
                    a->line[l].side[side].step == b->line[l].side[side].step;
    }
    return same;
}

static bool holds_too(const hpfi_map *map, int rank, int holder)
{
    const hpfi_place a = hpfi_map_place(map, rank), b = hpfi_map_place(map, holder);
    return a.holds && !memcmp(a.part, b.part, sizeof a.part);
}

/* Match a rank's receives with its peers' next sends, and count what arrives. */
static const char *receive(const pretend_job *job, int rank, size_t sent[], int arrived[])
{
    const hpfi_vector *receives = &job->schedule[rank]->side[HPFI_TO].pieces;
    int *const copy = arrived + hpfi_map_place(job->map[HPFI_TO], rank).copy;

    for (size_t i = 0; i < receives->count; i++) {
        const hpfi_piece *in = (const hpfi_piece *)receives->items + i;
        const hpfi_vector *sends = &job->schedule[in->peer]->side[HPFI_FROM].pieces;
        const hpfi_piece *out = (const hpfi_piece *)sends->items + sent[in->peer];
        if (sent[in->peer]++ == sends->count || out->peer != rank || !same_loops(in, out))
            return "a receive has no send like it";
        if (in->peer != rank && holds_too(job->map[HPFI_FROM], rank, in->peer))
            return "a rank receives what it has a copy of";
        for (hpf_index n = 0; n < in->elements; n++) {
            const hpf_index to = element_of(job->map[HPFI_TO], rank, in, HPFI_TO, n);
            const hpf_index from = element_of(job->map[HPFI_FROM], in->peer, out, HPFI_FROM, n);
            if (to < 0 || from < 0 || job->source_of(to) != from)
                return "an element goes astray";
            copy[to * job->map[HPFI_TO]->copies]++;
        }
    }
    return NULL;
}

/* NULL, or what is wrong. Releases the maps. */
static const char *play(pretend_job job)
{
    const hpfi_map *to = job.map[HPFI_TO];
    const int ranks = to->ranks;
    hpf_index cells = to->copies;
    const char *fault = NULL;

    for (int d = 0; d < to->ndims; d++)
        cells *= to->dim[d].extent;
    int *arrived = calloc((size_t)cells + 1, sizeof *arrived);
    size_t *sent = calloc((size_t)ranks, sizeof *sent);
    job.schedule = calloc((size_t)ranks, sizeof *job.schedule);
    for (int rank = 0; rank < ranks; rank++)
        job.schedule[rank] = schedule_of(&job, rank);
    for (int rank = 0; rank < ranks && !fault; rank++)
        fault = receive(&job, rank, sent, arrived);
    for (hpf_index cell = 0; cell < cells && !fault; cell++)
        if (arrived[cell] != (job.source_of(cell / to->copies) >= 0))
            fault = "an element is missed, or written twice";
    for (int rank = 0; rank < ranks; rank++) {
        if (!fault && sent[rank] != job.schedule[rank]->side[HPFI_FROM].pieces.count)
            fault = "a send has no receive";
        hpfi_schedule_release(&job.schedule[rank]);
    }
    free(arrived);
    free(sent);
    free(job.schedule);
    hpfi_map_release(&job.map[HPFI_TO]);
    hpfi_map_release(&job.map[HPFI_FROM]);
    return fault;
}

static hpf_index model_source(hpf_index target)
{
    return random_movement_source(&model, target);
}

static void play_random(generator *random, int ranks, hpfi_movement_kind kind, int ndims,
                        int most_extent)
{
    pretend_job job = {.source_of = model_source};

    random_movement_draw(random, ranks, kind, ndims, most_extent, &model);
    job.call = model.call;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        if (random_map_build(&model.map[side], &job.map[side]) != HPF_SUCCESS)
            ck_abort_msg("%s", hpfi_message());
    const char *fault = play(job);
    if (fault)
        ck_abort_msg("%s: %s", fault, random_movement_describe(&model));
}

START_TEST(random_assignments)
{
    static const int most_extent[] = {RANDOM_MAP_MOST_EXTENT, 40, 12, 6, 4, 3, 3};
    generator random = {11};

    for (int trial = 0; trial < 5000; trial++) {
        const int ndims = (int)(trial % 2 ? 1 : draw(&random, 2, trial % 10 ? 3 : HPF_MAX_DIMS));
        play_random(&random, (int)draw(&random, 1, 8), HPFI_ASSIGN, ndims, most_extent[ndims - 1]);
    }
}
END_TEST

START_TEST(random_transposes_spreads_and_shifts)
{
    static const int most_extent[] = {90, 16, 7, 4};
    generator random = {12};

    for (int trial = 0; trial < 2500; trial++) {
        const int ndims = (int)draw(&random, 1, 4);
        play_random(&random, (int)draw(&random, 1, 6),
                    (hpfi_movement_kind)(HPFI_TRANSPOSE + trial % 5), ndims,
                    most_extent[ndims - 1]);
    }
}
END_TEST

START_TEST(every_rank_of_large_jobs)
{
    static const int ranks[] = {64, 360, 1000, 4096};
    generator random = {13};

    for (int trial = 0; trial < 48; trial++) {
        const int ndims = 1 + trial % 2, job = ranks[trial / 2 % 4];
        play_random(&random, job, trial % 3 ? HPFI_ASSIGN : HPFI_TRANSPOSE, ndims,
                    ndims == 1 ? 120 : 24);
    }
}
END_TEST

static hpfi_map *line_map(int ranks, hpf_index extent, const char *distribution)
{
    hpfi_map *map = NULL;
    if (hpfi_map_create(ranks, 1, &(hpf_bounds){0, extent - 1}, distribution, &map) != HPF_SUCCESS)
        ck_abort_msg("%s", hpfi_message());
    return map;
}

/* Blocks so long that each spans hundreds of the other side's periods. */
START_TEST(long_cyclic_blocks_against_short)
{
    generator random = {14};

    for (int trial = 0; trial < 40; trial++) {
        const int ranks = (int)draw(&random, 2, 3), long_side = trial % 2;
        const hpf_index extent = draw(&random, 9000, 30000), fine = draw(&random, 1, 2);
        const hpf_index count = trial % 4 < 2 ? extent - 7 : extent / 2;
        pretend_job job = {.source_of = model_source};
        model.call = (hpfi_movement){.section = {model.section[HPFI_TO], model.section[HPFI_FROM]}};
        for (int side = HPFI_TO; side <= HPFI_FROM; side++) {
            char text[32];
            snprintf(text, sizeof text, "(CYCLIC(%d))",
                     (int)(side == long_side ? fine * ranks * draw(&random, 256, 700) : fine));
            job.map[side] = line_map(ranks, extent, text);
            model.map[side].ndims = 1;
            model.map[side].bounds[0] = (hpf_bounds){0, extent - 1};
            model.section[side][0] = random_range(&random, model.map[side].bounds[0], count);
        }
        job.call = model.call;
        const char *fault = play(job);
        ck_assert_msg(!fault, "trial %d: %s", trial, fault);
    }
}
END_TEST

typedef struct {
    size_t bytes, pieces;
    hpf_index received;
} schedule_size;

static schedule_size size_of(int ranks, hpf_index extent, const char *to, const char *from)
{
    pretend_job job = {.map = {line_map(ranks, extent, to), line_map(ranks, extent, from)}};
    hpfi_schedule *schedule = schedule_of(&job, 1);
    const hpfi_vector *receives = &schedule->side[HPFI_TO].pieces;
    schedule_size size = {hpfi_schedule_bytes(schedule), receives->count, 0};

    for (size_t i = 0; i < receives->count; i++)
        size.received += ((const hpfi_piece *)receives->items)[i].elements;
    size.received -=
        hpfi_dim_count(&job.map[HPFI_TO]->dim[0], hpfi_map_place(job.map[HPFI_TO], 1).part[0]);
    size.pieces += schedule->side[HPFI_FROM].pieces.count;
    hpfi_schedule_release(&schedule);
    hpfi_map_release(&job.map[HPFI_TO]);
    hpfi_map_release(&job.map[HPFI_FROM]);
    return size;
}

/* Any walk over the elements, or over all pairs of ranks, would never end. */
START_TEST(size_follows_peers_not_elements)
{
    static const struct {
        int ranks;
        const char *to, *from;
        size_t most_pieces;
    } cases[] = {
        {4, "(BLOCK)", "(CYCLIC(32))", 24},
        {4, "(CYCLIC(7))", "(CYCLIC(11))", 16},
        {4, "(CYCLIC)", "(CYCLIC(1000000000))", 24},
        {1000000, "(CYCLIC(7))", "(CYCLIC(11))", 150},
        {1000000, "(CYCLIC(5))", "(CYCLIC(5))", 2},
        {1000000, "(BLOCK)", "(BALANCED)", 4},
        {1000000, "(BLOCK)", "(*)", 2},
        {1000000, "(*)", "(*)", 2},
    };

    for (int i = 0; i < COUNT_OF(cases); i++) {
        const schedule_size size =
            size_of(cases[i].ranks, ((hpf_index)1 << 59) + 12345, cases[i].to, cases[i].from);
        ck_assert_msg(size.received == 0 && size.pieces <= cases[i].most_pieces &&
                          size.bytes < 65536,
                      "%s from %s: %zu pieces in %zu bytes", cases[i].to, cases[i].from,
                      size.pieces, size.bytes);
    }
}
END_TEST

START_TEST(outsiders_read_the_closest_copy)
{
    static const char *const texts[] = {"(*) RANKS (2:14:4)", "(*) RANKS (14:2:-4)",
                                        "(*) RANKS (10, 2, 14, 6)"};

    for (int i = 0; i < COUNT_OF(texts); i++) {
        hpfi_map *map = line_map(16, 5, texts[i]);
        for (int reader = 1; reader < 16; reader += 2)
            ck_assert_int_eq(hpfi_nearest_copy(map, (hpfi_place){.holds = true}, reader),
                             reader / 4 * 4 + 2);
        hpfi_map_release(&map);
    }
}
END_TEST

TEST_SUITE("movement", random_assignments, random_transposes_spreads_and_shifts,
           every_rank_of_large_jobs, long_cyclic_blocks_against_short,
           size_follows_peers_not_elements, outsiders_read_the_closest_copy)

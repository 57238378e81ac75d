/* What each rank owns, stores, sends and receives, counted from the library's own schedules. */
#include "figures.h"

#include "schedule/halo.h"
#include "schedule/movement.h"

enum {
    MOST_STEPS = 1 << 24, /* in all the schedules of one run */
    MOST_RUNS = 1 << 22,
    MOST_NEIGHBOURS = 1 << 16,
    /* Work is extrapolated as if from at least so many ranks, since a root has more than most. */
    LEAST_SAMPLE = 64
};

static hpf_status too_many_bytes(void)
{
    return HPFI_FAIL(HPF_ERR_LIMIT, "a count of bytes is past the limit of 2^60");
}

static hpf_status add(hpf_index *sum, hpf_index count, hpf_index size)
{
    hpf_index product;
    return hpfi_mul_fits(count, size, &product) && hpfi_add_fits(*sum, product, sum)
               ? HPF_SUCCESS
               : too_many_bytes();
}

static hpf_index owned_by(const hpfi_map *map, int rank)
{
    const hpfi_place place = hpfi_map_place(map, rank);
    hpf_index elements = place.holds;

    for (int d = 0; d < map->ndims; d++)
        elements *= hpfi_dim_count(&map->dim[d], place.part[d]);
    return elements;
}

/* Of a rank that owns something; any other has no shadow. */
static hpf_status add_memory(const question *asked, int rank, hpf_index *memory)
{
    const hpfi_place place = hpfi_map_place(asked->map, rank);
    hpf_index cells = 1;

    for (int d = 0; d < asked->ndims; d++) {
        const hpfi_dim *dim = &asked->map->dim[d];
        const hpf_width width = asked->width[d];
        const hpf_index count = hpfi_dim_count(dim, place.part[d]),
                        below = hpfi_dim_first(dim, place.part[d]) - dim->lo,
                        lo = width.lo == HPF_FULL_SHADOW ? below : width.lo,
                        hi = width.hi == HPF_FULL_SHADOW ? dim->extent - below - count : width.hi;
        if (!hpfi_mul_fits(cells, lo + count + hi, &cells))
            return too_many_bytes();
    }
    return add(memory, cells, asked->element_size);
}

/* Between two cyclic dimensions a schedule lists the runs of one common period. */
static hpf_status check_periods(const hpfi_map *from, const hpfi_map *to)
{
    for (int d = 0; d < from->ndims; d++) {
        const hpfi_dim *a = &from->dim[d], *b = &to->dim[d];
        if (a->kind != HPFI_DIM_CYCLIC || b->kind != HPFI_DIM_CYCLIC)
            continue;
        const hpfi_span all = hpfi_span_between(a->lo, hpfi_dim_hi(a));
        const hpf_index p = hpfi_dim_period(a, all), q = hpfi_dim_period(b, all);
        const hpf_index shortest =
            hpfi_min(a->rule.block / a->rule.stride, b->rule.block / b->rule.stride);
        hpf_index common;
        if (p == 0 || q == 0 || !hpfi_mul_fits(p / hpfi_gcd(p, q), q, &common))
            common = a->extent;
        if (hpfi_min(common, a->extent) / hpfi_max(shortest, 1) > MOST_RUNS)
            return HPFI_FAIL(HPF_ERR_LIMIT,
                             "in the %s dimension the two CYCLIC formats repeat only after more "
                             "than the limit of 2^22 blocks",
                             hpfi_ordinal(d));
    }
    return HPF_SUCCESS;
}

/* Each part that a halo meets, in each periodic image, costs a piece. Parts are taken as equal. */
static hpf_status check_reach(const question *asked)
{
    double met = 1;

    for (int d = 0; d < asked->ndims; d++) {
        const hpfi_dim *dim = &asked->map->dim[d];
        const hpf_width width = asked->width[d];
        const hpf_index part = hpfi_max(dim->extent / dim->parts, 1),
                        lo = width.lo == HPF_FULL_SHADOW ? dim->extent : width.lo,
                        hi = width.hi == HPF_FULL_SHADOW ? dim->extent : width.hi,
                        reached = 1 + hpfi_ceil_div(lo, part) + hpfi_ceil_div(hi, part),
                        along = asked->periodic[d] ? reached : hpfi_min(reached, dim->parts);
        met = asked->orthogonal ? met + (double)(along - 1) : met * (double)along;
    }
    if (met > MOST_NEIGHBOURS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "a rank's halo meets about %.0f parts; the limit is %d",
                         met, MOST_NEIGHBOURS);
    return HPF_SUCCESS;
}

static hpf_status build_schedule(const question *asked, int rank, hpfi_schedule **schedule)
{
    hpf_halo halo = {.width = asked->width, .orthogonal = asked->orthogonal};
    hpfi_reflect_request request;
    hpfi_schedule_cache cache;

    /* With a limit of 0 it keeps nothing, so there is nothing to clear. */
    hpfi_schedule_cache_init(&cache, rank, 0);
    if (asked->target) {
        const hpfi_ends ends = {{asked->target, asked->map}, {"the target", "the array"}};
        HPFI_PASS(check_periods(asked->map, asked->target));
        return hpfi_schedule_movement(&cache, &ends, &(hpfi_movement){.kind = HPFI_ASSIGN},
                                      schedule);
    }
    for (int d = 0; d < asked->ndims; d++)
        halo.periodic[d] = asked->periodic[d];
    HPFI_PASS(hpfi_request_from_halo(asked->map, &halo, NULL, "the array", &request));
    HPFI_PASS(check_reach(asked));
    return hpfi_schedule_halo(&cache, asked->map, 1, &request, schedule);
}

/* The pieces for one peer are consecutive, and travel as one message. */
static hpf_status count_side(const hpfi_schedule *schedule, hpfi_endpoint side, hpf_index size,
                             figures *found, hpfi_vector *messages, hpf_index *steps)
{
    const hpfi_vector *pieces = &schedule->side[side].pieces;

    for (size_t p = 0; p < pieces->count; p++) {
        const hpfi_piece *piece = (const hpfi_piece *)pieces->items + p;
        *steps += 1;
        for (int l = 0; l < piece->lines; l++)
            *steps += piece->line[l].runs / 16;
        if (piece->shadow_of_empty)
            continue;
        if (piece->peer == schedule->rank) {
            HPFI_PASS(add(&found->of[COPIED], side == HPFI_TO ? piece->elements : 0, size));
            continue;
        }
        if (messages->count == 0 ||
            ((message *)messages->items)[messages->count - 1].peer != piece->peer) {
            const message next = {.peer = piece->peer};
            HPFI_PASS(HPFI_PUSH(messages, &next));
        }
        HPFI_PASS(add(&found->of[side == HPFI_TO ? RECEIVED : SENT], piece->elements, size));
        ((message *)messages->items)[messages->count - 1].bytes += piece->elements * size;
    }
    found->of[side == HPFI_TO ? RECEIVES : SENDS] = (hpf_index)messages->count;
    return HPF_SUCCESS;
}

/* Adds to `steps` a measure of the schedule's size. */
static hpf_status count_rank(const question *asked, int rank, figures *found,
                             hpfi_vector messages[2], hpf_index *steps)
{
    const hpf_index size = asked->element_size;
    hpfi_schedule *schedule = NULL;
    hpf_status status = HPF_SUCCESS;

    *found = (figures){.of[OWNED] = owned_by(asked->map, rank)};
    messages[HPFI_TO].count = messages[HPFI_FROM].count = 0;
    if (found->of[OWNED] > 0)
        HPFI_TRY(add_memory(asked, rank, &found->of[MEMORY]));
    if (asked->target)
        HPFI_TRY(add(&found->of[MEMORY], owned_by(asked->target, rank), size));
    if (question_has_exchange(asked)) {
        HPFI_TRY(build_schedule(asked, rank, &schedule));
        HPFI_TRY(count_side(schedule, HPFI_TO, size, found, &messages[HPFI_TO], steps));
        HPFI_TRY(count_side(schedule, HPFI_FROM, size, found, &messages[HPFI_FROM], steps));
    }
done:
    hpfi_schedule_release(&schedule);
    return status;
}

hpf_status figures_of_rank(const question *asked, int rank, figures *found, hpfi_vector messages[2])
{
    hpf_index steps = 0;
    return count_rank(asked, rank, found, messages, &steps);
}

static hpf_status include_rank(survey *job, int rank, const hpfi_vector *sends)
{
    const hpf_index *value = job->rank[rank].of;
    const message *sent = sends->items;

    for (int f = 0; f < FIGURES; f++) {
        HPFI_PASS(add(&job->total.of[f], value[f], 1));
        job->least.of[f] = rank == 0 ? value[f] : hpfi_min(job->least.of[f], value[f]);
        job->most.of[f] = hpfi_max(job->most.of[f], value[f]);
    }
    job->idle += value[OWNED] == 0;
    for (size_t m = 0; m < sends->count; m++)
        job->traffic[rank / job->group_size][sent[m].peer / job->group_size] += sent[m].bytes;
    return HPF_SUCCESS;
}

hpf_status survey_create(const question *asked, int surveys, survey **made)
{
    const hpf_index schedules = (hpf_index)asked->ranks * surveys;
    hpfi_vector messages[2] = {{0}, {0}};
    survey *job = NULL;
    hpf_index steps = 0;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(job, 1));
    HPFI_TRY(HPFI_ALLOC(job->rank, asked->ranks));
    job->group_size = (int)hpfi_ceil_div(asked->ranks, MOST_GROUPS);
    for (int rank = 0; rank < asked->ranks; rank++) {
        HPFI_TRY(count_rank(asked, rank, &job->rank[rank], messages, &steps));
        HPFI_TRY(include_rank(job, rank, &messages[HPFI_FROM]));
        if (steps * schedules / hpfi_max(rank + 1, LEAST_SAMPLE) > MOST_STEPS)
            HPFI_TRY(HPFI_FAIL(HPF_ERR_LIMIT, "the schedules of all ranks would be past the limit "
                                              "of 2^24 pieces; --rank explains one of them"));
    }
done:
    hpfi_vector_free(&messages[HPFI_TO]);
    hpfi_vector_free(&messages[HPFI_FROM]);
    if (status != HPF_SUCCESS)
        survey_destroy(&job);
    *made = job;
    return status;
}

void survey_destroy(survey **job)
{
    if (*job)
        free((*job)->rank);
    free(*job);
    *job = NULL;
}

double survey_imbalance(const survey *job, int ranks)
{
    const hpf_index total = job->total.of[OWNED];
    return total == 0 ? 1 : (double)job->most.of[OWNED] * ranks / (double)total;
}

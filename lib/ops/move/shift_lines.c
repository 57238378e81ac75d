/* Shifts that a plan serves badly: those with an amount for each line, whose schedule would be as
 * large as the array, and those in place, which a plan would copy twice.
 *
 * The cells that change ranks are packed, the others move within their lines, and what arrives is
 * unpacked. Both ends of a message take the lines in one order. */
#include "ops/move/internal.h"

#include "base/key.h"
#include "base/threads.h"
#include "kernel/copy.h"
#include "kernel/strided_copy.h"
#include "ops/scratch.h"
#include "schedule/shift.h"

#include <omp.h>
#include <string.h>

/* Below this many bytes on a rank, copying twice costs less than the ranks' agreement. */
enum { BYTES_WORTH_SHIFTING_IN_PLACE = 32 << 10 };

bool hpfi_shift_lines_suits(const hpf_array *dst, const hpf_array *src, const hpf_shift *shift)
{
    const hpfi_map *map = dst->map;
    const hpfi_dim *dim = &map->dim[shift->dim];
    const hpf_index elements = hpfi_line_count(map, shift->dim) * dim->extent;

    if (hpfi_array_on_device(dst) || hpfi_array_on_device(src) || !dim->contiguous ||
        elements == 0 || hpfi_map_directory(map) || hpfi_map_directory(src->map))
        return false;
    if (shift->by_line)
        return true;
    const hpf_index by = hpfi_modulo(shift->by, dim->extent);
    return dst == src && hpfi_min(by, dim->extent - by) <= dim->extent / dim->parts / 4 &&
           elements / map->ranks >= BYTES_WORTH_SHIFTING_IN_PLACE / (hpf_index)dst->element.size;
}

/* The target positions from `to` on get the source's from `from` on. */
typedef struct {
    hpf_index to, from, count;
} stretch;

/* Positions count from the lower bound of the shifted dimension. */
typedef struct {
    const hpfi_line_shift *job;
    const hpfi_dim *dim;
    hpf_index first, end; /* this rank's positions */
    int part;
    size_t cell;              /* bytes: an element, or a whole row if all lines move alike */
    ptrdiff_t step[2];        /* between the cells of a line, by hpfi_endpoint */
    hpf_index lines;          /* of cells, on this rank */
    hpf_index *start[2];      /* of each line in its array, in bytes */
    hpf_index *number;        /* of each line among those of the whole array */
    hpf_index most_parked;    /* cells of a line that must wait aside while the others move */
    stretch pair[2], kept[2]; /* of the first line, which serve for all that move alike */
    const int *rank;          /* of each part */
    hpfi_alltoall_message *message[2];
} shifter;

/* A line moves as two stretches. In an end-off shift, the second has no source. */
static inline void split_line(const shifter *s, hpf_index line, stretch pair[2])
{
    const hpf_shift *shift = s->job->shift;
    const hpf_index extent = s->dim->extent;
    hpf_index by = shift->by_line ? shift->by_line[s->number[line]] : shift->by;

    if (s->job->circular && (by < 0 || by >= extent))
        by = hpfi_modulo(by, extent);
    by = hpfi_max(-extent, hpfi_min(by, extent));
    pair[0] = (stretch){hpfi_max(-by, 0), hpfi_max(by, 0), extent - hpfi_abs(by)};
    pair[1] = (stretch){by > 0 ? extent - by : 0, 0, hpfi_abs(by)};
}

/* What is left of a stretch if one of its ends must be on this rank. */
static inline stretch own_share(const shifter *s, stretch all, hpfi_endpoint end)
{
    const hpf_index at = end == HPFI_TO ? all.to : all.from;
    const hpf_index skipped = hpfi_max(s->first - at, 0);

    return (stretch){all.to + skipped, all.from + skipped,
                     hpfi_max(hpfi_min(all.count, s->end - at) - skipped, 0)};
}

static char *cell_at(const shifter *s, hpfi_endpoint end, hpf_index line, hpf_index position)
{
    const hpf_array *array = end == HPFI_TO ? s->job->dst : s->job->src;

    return (char *)array->view.data + s->start[end][line] + (position - s->first) * s->step[end];
}

/* Go through the cells of a line that are sent (HPFI_FROM) or received (HPFI_TO), and count them.
 * Once the messages have memory, also pack or unpack them. */
static void visit_travelling_cells(const shifter *s, hpfi_endpoint end, hpf_index line)
{
    stretch pair[2];

    split_line(s, line, pair);
    for (int n = 0; n <= s->job->circular; n++) {
        const stretch own = own_share(s, pair[n], end);
        const hpf_index here = end == HPFI_TO ? own.to : own.from;
        const hpf_index there = s->dim->lo + (end == HPFI_TO ? own.from : own.to);
        for (hpf_index done = 0, count; done < own.count; done += count) {
            const int part = hpfi_dim_owner(s->dim, there + done);
            count = hpfi_min(own.count, hpfi_dim_first(s->dim, part + 1) - there) - done;
            if (part == s->part)
                continue;
            hpfi_alltoall_message *message = &s->message[end][s->rank[part]];
            char *cells = cell_at(s, end, line, here + done);
            const ptrdiff_t packed = (ptrdiff_t)s->cell;
            if (message->data && end == HPFI_TO)
                hpfi_strided_copy(cells, s->step[end], message->data + message->bytes, packed,
                                  count, s->cell);
            else if (message->data)
                hpfi_strided_copy(message->data + message->bytes, packed, cells, s->step[end],
                                  count, s->cell);
            message->bytes += (size_t)count * s->cell;
        }
    }
}

static void visit_messages(const shifter *s, hpfi_endpoint end)
{
    for (int rank = 0; rank < s->job->dst->group->size; rank++)
        s->message[end][rank].bytes = 0;
    for (hpf_index line = 0; s->dim->parts > 1 && line < s->lines; line++)
        visit_travelling_cells(s, end, line);
}

static void fill_cells(const shifter *s, hpf_index line, stretch cells)
{
    const size_t size = s->job->dst->element.size;
    const char *value = s->job->fill ? s->job->fill + s->number[line] * s->job->fill_step : NULL;

    for (hpf_index i = 0; i < cells.count; i++) {
        char *cell = cell_at(s, HPFI_TO, line, cells.to + i);
        if (value)
            hpfi_strided_copy(cell, (ptrdiff_t)size, value, 0, (hpf_index)(s->cell / size), size);
        else
            memset(cell, 0, s->cell);
    }
}

static void move_cells(const shifter *s, hpf_index line, stretch cells)
{
    if (cells.count > 0)
        hpfi_strided_copy(cell_at(s, HPFI_TO, line, cells.to), s->step[HPFI_TO],
                          cell_at(s, HPFI_FROM, line, cells.from), s->step[HPFI_FROM], cells.count,
                          s->cell);
}

/* The stretches that stay on this rank, the longer first. */
static inline void staying_cells(const shifter *s, const stretch pair[2], stretch kept[2])
{
    const stretch a = own_share(s, own_share(s, pair[0], HPFI_TO), HPFI_FROM);
    const stretch b =
        s->job->circular ? own_share(s, own_share(s, pair[1], HPFI_TO), HPFI_FROM) : (stretch){0};

    kept[0] = a.count >= b.count ? a : b;
    kept[1] = a.count >= b.count ? b : a;
}

static void move_within_line(const shifter *s, hpf_index line, char *aside)
{
    const ptrdiff_t packed = (ptrdiff_t)s->cell;
    stretch pair[2] = {s->pair[0], s->pair[1]}, kept[2] = {s->kept[0], s->kept[1]};

    if (s->job->shift->by_line) {
        split_line(s, line, pair);
        staying_cells(s, pair, kept);
    }
    if (s->job->dst == s->job->src && kept[1].count > 0) {
        hpfi_strided_copy(aside, packed, cell_at(s, HPFI_FROM, line, kept[1].from),
                          s->step[HPFI_FROM], kept[1].count, s->cell);
        move_cells(s, line, kept[0]);
        hpfi_strided_copy(cell_at(s, HPFI_TO, line, kept[1].to), s->step[HPFI_TO], aside, packed,
                          kept[1].count, s->cell);
        return;
    }
    move_cells(s, line, kept[0]);
    move_cells(s, line, kept[1]);
    if (!s->job->circular)
        fill_cells(s, line, own_share(s, pair[1], HPFI_TO));
}

/* List this rank's lines, in the target's storage order. `skipped` is a dimension that lies within
 * the cells, or -1. */
static void list_lines(shifter *s, int skipped)
{
    const hpf_array *array[2] = {[HPFI_TO] = s->job->dst, [HPFI_FROM] = s->job->src};
    const hpfi_map *map = s->job->dst->map;
    hpf_index listed = 1;

    s->start[HPFI_TO][0] = s->start[HPFI_FROM][0] = s->number[0] = 0;
    for (int position = 0; position < map->ndims; position++) {
        const int d = hpfi_array_dim_by_speed(s->job->dst, position);
        const hpf_index count = s->job->dst->view.count[d];
        hpf_index weight = 1;
        if (d == s->job->shift->dim || d == skipped)
            continue;
        for (int earlier = 0; earlier < d; earlier++)
            weight *= earlier == s->job->shift->dim ? 1 : map->dim[earlier].extent;
        for (hpf_index i = count; i-- > 0;) {
            const hpf_index index =
                map->dim[d].contiguous
                    ? s->job->dst->view.first[d] + i
                    : hpfi_dim_global(&map->dim[d], s->job->dst->place.part[d], i);
            for (hpf_index line = 0; line < listed; line++) {
                s->number[i * listed + line] = s->number[line] + (index - map->dim[d].lo) * weight;
                for (int end = 0; end < 2; end++)
                    s->start[end][i * listed + line] =
                        s->start[end][line] +
                        i * array[end]->view.stride[d] * (hpf_index)array[end]->element.size;
            }
        }
        listed *= count;
    }
}

/* Whether the rows of the fastest dimension can move whole. Messages hold the same bytes either
 * way only if all ranks decide alike, so wrapped arrays, whose strides may differ, cannot. */
static bool rows_move_whole(const hpfi_line_shift *job)
{
    return !job->shift->by_line && job->fill_step == 0 && !job->dst->wrapped &&
           hpfi_array_dim_by_speed(job->dst, 0) != job->shift->dim;
}

static void describe_lines(shifter *s, hpfi_scratch *scratch)
{
    const hpf_array *dst = s->job->dst;
    const int d = s->job->shift->dim;
    const int row = rows_move_whole(s->job) ? hpfi_array_dim_by_speed(dst, 0) : -1;

    s->cell = dst->element.size * (size_t)(row < 0 ? 1 : dst->view.count[row]);
    s->lines = dst->place.holds && dst->view.count[d] > 0 && s->cell > 0;
    for (int other = 0; other < dst->map->ndims; other++)
        s->lines *= other == d || other == row ? 1 : dst->view.count[other];
    if (s->lines == 0)
        return;
    s->part = dst->place.part[d];
    s->first = dst->view.first[d] - s->dim->lo;
    s->end = s->first + dst->view.count[d];
    s->step[HPFI_TO] = dst->view.stride[d] * (ptrdiff_t)dst->element.size;
    s->step[HPFI_FROM] = s->job->src->view.stride[d] * (ptrdiff_t)dst->element.size;
    s->rank = hpfi_scratch_team(scratch, &(hpfi_operand){.array = s->job->dst}, d).ranks;
    s->number = hpfi_scratch_buffer(scratch, s->lines, 3 * sizeof *s->number);
    if (!s->number) {
        s->lines = 0;
        return;
    }
    s->start[0] = s->number + s->lines;
    s->start[1] = s->number + 2 * s->lines;
    list_lines(s, row);
    const bool parks = dst == s->job->src && s->job->circular;
    for (hpf_index line = parks && s->job->shift->by_line ? s->lines : 1; line-- > 0;) {
        split_line(s, line, s->pair);
        staying_cells(s, s->pair, s->kept);
        s->most_parked = parks ? hpfi_max(s->most_parked, s->kept[1].count) : 0;
    }
}

static void allocate_messages(shifter *s, hpfi_scratch *scratch, hpfi_endpoint end)
{
    const int ranks = scratch->group->size;

    s->message[end] = hpfi_scratch_buffer(scratch, ranks, sizeof **s->message);
    if (scratch->status != HPF_SUCCESS)
        return;
    memset(s->message[end], 0, (size_t)ranks * sizeof **s->message);
    visit_messages(s, end);
    for (hpfi_alltoall_message *message = s->message[end]; message < s->message[end] + ranks;
         message++)
        if (message->bytes > 0)
            message->data = hpfi_scratch_buffer(scratch, 1, message->bytes);
}

static uint64_t fingerprint_of(const hpfi_line_shift *job)
{
    const hpf_shift *shift = job->shift;
    const int64_t words[] = {job->dst->serial, job->src->serial, job->circular, shift->dim,
                             shift->by};
    const hpf_index lines = shift->by_line ? hpfi_line_count(job->dst->map, shift->dim) : 0;

    return hpfi_hash_bytes(hpfi_hash_bytes(0, words, sizeof words), shift->by_line,
                           (size_t)lines * sizeof *shift->by_line);
}

hpf_status hpfi_shift_lines(const hpfi_line_shift *job)
{
    hpfi_group *group = job->dst->group;
    shifter s = {.job = job, .dim = &job->dst->map->dim[job->shift->dim]};
    hpfi_scratch scratch;
    hpf_status status;

    hpfi_scratch_open(&scratch, group);
    describe_lines(&s, &scratch);
    allocate_messages(&s, &scratch, HPFI_TO);
    allocate_messages(&s, &scratch, HPFI_FROM);
    const hpf_index bytes = s.lines * (s.end - s.first) * (hpf_index)s.cell;
    const int threads = (int)hpfi_max(1, hpfi_min(hpfi_threads(), bytes / HPFI_THREAD_BYTES));
    const size_t aside_bytes = (size_t)s.most_parked * s.cell;
    char *aside = hpfi_scratch_buffer(&scratch, threads, aside_bytes);

    HPFI_TRY(hpfi_agree_on(group, scratch.status, fingerprint_of(job), "arrays or shifts"));
    hpfi_array_written(job->dst);
    visit_messages(&s, HPFI_FROM);
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (hpf_index line = 0; line < s.lines; line++)
        move_within_line(&s, line, aside + (size_t)omp_get_thread_num() * aside_bytes);
    HPFI_TRY(hpfi_alltoall(group, s.message[HPFI_FROM], s.message[HPFI_TO]));
    visit_messages(&s, HPFI_TO);
done:
    return hpfi_scratch_close(&scratch, status);
}

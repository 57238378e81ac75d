/* SORT and GRADE along a dimension that is not distributed: each rank sorts its own lines.
 *
 * Short lines are sorted side by side, by a network; long ones in turn, by radix. A line is read
 * before it is stored to, so the target may be the source. */
#include "ops/intrinsic/internal.h"

#include "base/threads.h"
#include "kernel/fold.h"
#include "kernel/keys.h"
#include "kernel/lines.h"
#include "kernel/radix_sort.h"
#include "kernel/sorting_network.h"
#include "ops/on_device.h"

#include <string.h>

/* A network makes n log^2 n comparisons, so beyond this length the radix sort is quicker. */
enum { LONGEST_IN_NETWORK = 512 };

typedef struct {
    hpfi_element given, sorted; /* the latter is what the target gets */
    bool descending, grades, by_network;
    hpfi_iterator lines;
    hpfi_iterator_loop along;
    int shares;
    char *room; /* for the keys of each share */
    size_t room_bytes;
} line_sort;

typedef struct {
    const line_sort *sort;
    int64_t *room;
} share_of_lines;

static hpfi_lines lines_of(const line_sort *self, const hpfi_iterator_row *starts, hpfi_role role)
{
    return (hpfi_lines){starts->at[role], starts->loop.count, self->along.count,
                        starts->loop.step[role], self->along.step[role]};
}

static void read_keys(const line_sort *self, int64_t keys[], void *values, hpf_index width,
                      const hpfi_iterator_row *starts)
{
    const hpf_index count = width * self->along.count;
    const hpfi_lines lines = lines_of(self, starts, HPFI_SOURCE);

    if (starts->loop.count < width)
        memset(values, 0, (size_t)count * self->given.size);
    hpfi_lines_to_rows(self->given.size, values, width, &lines);
    hpfi_keys_from_values(self->given.type, self->descending, keys, values, count);
    if (self->grades)
        hpfi_keys_equate(self->given.type, keys, count);
}

/* `results` are keys, or for a grade positions. */
static void store(const line_sort *self, int64_t results[], void *values, hpf_index width,
                  const hpfi_iterator_row *starts)
{
    const hpf_index count = width * self->along.count;
    const hpfi_lines lines = lines_of(self, starts, HPFI_TARGET);

    /* An integer is its own ascending key. */
    if (!self->grades)
        hpfi_keys_to_values(self->given.type, self->descending, values, results, count);
    else
        hpfi_keys_to_values(self->sorted.type, false, values, results, count);
    hpfi_lines_from_rows(self->sorted.size, values, width, &lines);
}

static void sort_by_network(const line_sort *self, int64_t room[], const hpfi_iterator_row *starts)
{
    const hpf_index count = HPFI_NETWORK_LINES * self->along.count;
    int64_t *keys = room, *values = room + count, *positions = self->grades ? values + count : NULL;

    read_keys(self, keys, values, HPFI_NETWORK_LINES, starts);
    for (hpf_index k = 0; positions && k < self->along.count; k++)
        for (int i = 0; i < HPFI_NETWORK_LINES; i++)
            positions[k * HPFI_NETWORK_LINES + i] = k + 1;
    hpfi_sort_by_network((void *)keys, (void *)positions, (int)self->along.count);
    store(self, positions ? positions : keys, values, HPFI_NETWORK_LINES, starts);
}

static void sort_by_radix(const line_sort *self, int64_t room[], const hpfi_iterator_row *start)
{
    const hpf_index length = self->along.count;
    int64_t *words = room, *spare = room + 2 * length, *keys = room + 4 * length;
    int64_t least = INT64_MAX, most = INT64_MIN;

    read_keys(self, keys, spare, 1, start);
    hpfi_fold_adjacent(HPF_MIN, HPF_INT64, &least, keys, length);
    hpfi_fold_adjacent(HPF_MAX, HPF_INT64, &most, keys, length);
    const int key_bits = hpfi_bit_length((uint64_t)most - (uint64_t)least);
    const int position_bits = self->grades ? hpfi_bit_length((hpfi_word)(length - 1)) : 0;
    const hpfi_words *width = hpfi_words_of(key_bits + position_bits);

    width->make(words, keys, length, &(hpfi_word_recipe){least, position_bits, 0, self->grades});
    width->sort(words, spare, length);
    width->read(keys, words, length,
                (uint64_t)(((hpfi_word)1 << (self->grades ? position_bits : key_bits)) - 1),
                self->grades ? 1 : least);
    store(self, keys, spare, 1, start);
}

static void sort_row_of_lines(const hpfi_iterator_row *starts, void *argument)
{
    const share_of_lines *share = argument;
    const line_sort *self = share->sort;
    const hpf_index width = self->by_network ? HPFI_NETWORK_LINES : 1;

    for (hpf_index first = 0; first < starts->loop.count; first += width) {
        const hpfi_iterator_row some =
            hpfi_iterator_row_slice(starts, first, hpfi_min(starts->loop.count - first, width));
        if (self->by_network)
            sort_by_network(self, share->room, &some);
        else
            sort_by_radix(self, share->room, &some);
    }
}

static void sort_share(int share, void *argument)
{
    const line_sort *self = argument;

    hpfi_iterator_walk(
        &self->lines, share, self->shares, sort_row_of_lines,
        &(share_of_lines){self, (void *)(self->room + (size_t)share * self->room_bytes)});
}

/* With fewer lines than threads, the radix sort uses the threads instead. */
static void share_out(hpfi_scratch *scratch, line_sort *self)
{
    const hpf_index length = self->along.count, lines = self->lines.elements;

    self->by_network =
        length <= LONGEST_IN_NETWORK && self->lines.loop[0].count >= HPFI_NETWORK_LINES / 2;
    self->shares =
        lines < hpfi_threads() ? 1 : (int)hpfi_min(hpfi_shares_of(lines * length), hpfi_threads());
    self->room_bytes = (size_t)hpfi_round_up((self->by_network ? 3 * HPFI_NETWORK_LINES : 5) *
                                                 length * (hpf_index)sizeof(int64_t),
                                             HPFI_CACHE_LINE);
    self->room = hpfi_scratch_buffer(scratch, lines > 0 ? self->shares : 0, self->room_bytes);
}

static hpf_status sort_on_host(hpfi_scratch *scratch, line_sort *self)
{
    share_out(scratch, self);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    if (self->lines.at[HPFI_SOURCE])
        hpfi_run_thread_work(self->shares, sort_share, self);
    return HPF_SUCCESS;
}

static hpf_status sort_on_device(hpfi_device *device, const line_sort *self)
{
    hpfi_network_args task = {
        .along = hpfi_loop_for_device(&self->along),
        .order = {self->given.type, (int)self->given.size, self->descending, self->grades},
        .target_size = (int)self->sorted.size};

    task.lines = hpfi_nest_for_device(&self->lines, task.at);
    return self->lines.at[HPFI_SOURCE] ? hpfi_device_sort_lines(device, &task) : HPF_SUCCESS;
}

hpf_status hpfi_sort_lines(hpfi_scratch *scratch, const hpfi_operand *target,
                           const hpfi_operand *source, int dim, bool descending, bool grades)
{
    line_sort self = {.given = source->array->element,
                      .sorted = (grades ? target : source)->array->element,
                      .descending = descending,
                      .grades = grades};
    const hpf_array *other = source->array == target->array ? NULL : source->array;
    hpfi_operand from = *source, to;
    hpfi_intent use;

    HPFI_PASS(hpfi_scratch_intent_of(scratch, target->array, 1, &other, &use));
    HPFI_PASS(hpfi_scratch_fetch(scratch, &from, NULL));
    HPFI_PASS(hpfi_scratch_place(scratch, target, &from, self.sorted, use, &to));
    hpfi_iterator_make((const hpfi_operand *[]){&from, NULL, NULL, &to}, &self.lines);
    self.along = hpfi_iterator_take(&self.lines, dim);
    hpfi_iterator_merge(&self.lines);
    HPFI_PASS(hpfi_scratch_on_device(scratch) ? sort_on_device(scratch->group->device, &self)
                                              : sort_on_host(scratch, &self));
    return hpfi_scratch_store(target, &to);
}

/* SORT and GRADE. Each element becomes one word: the number of its line, then its key, then for a
 * grade its position. One sort of all words then leaves the lines in turn, each in stable order.
 * Lines that no two ranks share go to sort_lines.c instead. */
#include "ops/intrinsic/sort.h"

#include "base/threads.h"
#include "kernel/combine.h"
#include "kernel/fold.h"
#include "kernel/keys.h"
#include "kernel/line.h"
#include "ops/intrinsic/internal.h"
#include "ops/intrinsic/intrinsic.h"

#include <string.h>

enum { CHUNK = 512 };

typedef struct {
    hpfi_sorter *self;
    int share;
} key_walk;

static void visit_row(const hpfi_iterator_row *row, void *argument)
{
    const key_walk *walk = argument;
    hpfi_sorter *self = walk->self;
    int64_t values[CHUNK], keys[CHUNK];

    for (hpf_index begin = 0; begin < row->loop.count; begin += CHUNK) {
        const hpf_index count = hpfi_min(row->loop.count - begin, CHUNK);
        hpfi_keys_from_values(self->type, self->descending, keys,
                              hpfi_adjacent(self->source.array->element.size, values,
                                            hpfi_iterator_row_at(row, HPFI_SOURCE, begin),
                                            row->loop.step[HPFI_SOURCE], count),
                              count);
        if (self->grades)
            hpfi_keys_equate(self->type, keys, count);
        self->visit(self, walk->share, row, begin, keys, count);
    }
}

static void visit_share(int share, void *argument)
{
    hpfi_sorter *self = argument;
    hpfi_iterator_walk(&self->iterator, share, self->shares, visit_row, &(key_walk){self, share});
}

static void for_all_keys(hpfi_sorter *self, int shares, hpfi_key_visitor *visit)
{
    self->shares = shares;
    self->visit = visit;
    hpfi_run_thread_work(shares, visit_share, self);
}

static void widen_range(hpfi_sorter *self, int share, const hpfi_iterator_row *row, hpf_index begin,
                        const int64_t keys[], hpf_index count)
{
    (void)row, (void)begin;
    hpfi_fold_adjacent(HPF_MIN, HPF_INT64, &self->share_range[share].least, keys, count);
    hpfi_fold_adjacent(HPF_MAX, HPF_INT64, &self->share_range[share].most, keys, count);
}

static void merge_ranges(void *earlier, const void *later, const void *argument)
{
    hpfi_key_range *a = earlier;
    const hpfi_key_range *b = later;

    (void)argument;
    *a = (hpfi_key_range){hpfi_min(a->least, b->least), hpfi_max(a->most, b->most)};
}

static void measure_keys_on_host(hpfi_sorter *self)
{
    const int shares = hpfi_shares_of(self->iterator.elements);

    for (int share = 0; share < shares; share++)
        self->share_range[share] = self->range;
    for_all_keys(self, shares, widen_range);
    for (int share = 0; share < shares; share++)
        merge_ranges(&self->range, &self->share_range[share], NULL);
}

static hpf_status measure_keys(hpfi_scratch *scratch, hpfi_sorter *self)
{
    self->range = (hpfi_key_range){INT64_MAX, INT64_MIN};
    if (hpfi_scratch_on_device(scratch))
        HPFI_PASS(hpfi_measure_keys_on_device(scratch, self));
    else
        measure_keys_on_host(self);
    return hpfi_allreduce(scratch->group, &self->range, sizeof self->range, merge_ranges, NULL);
}

/* ---- Results. */

static void store_values(const hpfi_sorter *self, hpf_index at, hpf_type type, size_t size,
                         const void *values, hpf_index count)
{
    const hpfi_linear *sorted = &self->sorted;
    const size_t target_size = sorted->size / (size_t)self->coordinates;
    char *to = sorted->data + (size_t)at * target_size;

    if (type == self->sorted_type)
        memcpy(to, values, (size_t)count * size);
    else
        hpfi_line_converter(self->sorted_type, type)(to, (ptrdiff_t)target_size, values,
                                                     (ptrdiff_t)size, count);
}

static void store_keys(const hpfi_sorter *self, hpf_index at, const int64_t keys[], hpf_index count)
{
    int64_t values[CHUNK];

    hpfi_keys_to_values(self->type, self->descending, values, keys, count);
    store_values(self, at, self->type, self->source.array->element.size, values, count);
}

/* The numbers count from 1. */
static void store_coordinates(const hpfi_sorter *self, hpf_index at, const int64_t numbers[],
                              hpf_index count)
{
    hpf_index positions[CHUNK * HPF_MAX_DIMS], *next = positions;

    for (hpf_index i = 0; i < count; i++)
        for (hpf_index d = 0, rest = numbers[i] - 1; d < self->coordinates; d++) {
            *next++ = 1 + rest % self->source.span[d].count;
            rest /= self->source.span[d].count;
        }
    store_values(self, at * self->coordinates, HPF_INT64, sizeof *next, positions,
                 next - positions);
}

/* ---- By sorting words. */

/* A word but for its key. */
static hpfi_word place_of(const hpfi_sorter *self, const hpfi_iterator_row *row, hpf_index i)
{
    const int dim = self->dim;

    if (dim == HPF_NO_DIM)
        return self->grades ? (hpfi_word)hpfi_iterator_row_number(row, i, -1) : 0;
    const hpf_index nth = row->nth[dim] + (row->loop.dim == dim) * i;
    return (hpfi_word)hpfi_iterator_row_number(row, i, dim)
               << (self->key_bits + self->position_bits) |
           (hpfi_word)(self->grades ? hpfi_operand_position(&self->source, dim, nth) : 0);
}

static void make_words(hpfi_sorter *self, int share, const hpfi_iterator_row *row, hpf_index begin,
                       const int64_t keys[], hpf_index count)
{
    const hpfi_words *width = hpfi_words_of(self->bits);
    const hpfi_word first = place_of(self, row, begin);
    const hpfi_word step = count > 1 ? place_of(self, row, begin + 1) - first : 0;

    (void)share;
    width->make(self->words + (size_t)(row->number + begin) * width->size, keys, count,
                &(hpfi_word_recipe){self->range.least, self->position_bits, first, step});
}

static void store_words(int share, void *argument)
{
    const hpfi_sorter *self = argument;
    const hpfi_words *width = hpfi_words_of(self->bits);
    const hpf_index all = self->sorted.mine.count;
    const hpf_index end = hpfi_share_start(all, share + 1, hpfi_shares_of(all));
    const int bits = self->grades ? self->position_bits : self->key_bits;
    int64_t fields[CHUNK];

    for (hpf_index at = hpfi_share_start(all, share, hpfi_shares_of(all)); at < end; at += CHUNK) {
        const hpf_index count = hpfi_min(end - at, CHUNK);
        width->read(fields, self->words + (size_t)at * width->size, count,
                    (uint64_t)(((hpfi_word)1 << bits) - 1), self->grades ? 1 : self->range.least);
        if (!self->grades)
            store_keys(self, at, fields, count);
        else if (self->coordinates > 1)
            store_coordinates(self, at, fields, count);
        else
            store_values(self, at, HPF_INT64, sizeof *fields, fields, count);
    }
}

static hpf_status sort_by_words(hpfi_scratch *scratch, hpfi_sorter *self)
{
    const hpf_index room = hpfi_max(self->iterator.elements, self->sorted.mine.count);
    const size_t size = hpfi_words_of(self->bits)->size;
    char *spare = hpfi_scratch_elements(scratch, room, size);

    self->words = hpfi_scratch_elements(scratch, room, size);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    if (hpfi_scratch_on_device(scratch))
        HPFI_PASS(hpfi_make_words_on_device(self));
    else
        for_all_keys(self, hpfi_shares_of(self->iterator.elements), make_words);
    HPFI_PASS(hpfi_sort_words(&self->sorted, self->bits, self->position_bits, &self->words, spare,
                              self->iterator.elements));
    if (hpfi_scratch_on_device(scratch))
        return hpfi_store_words_on_device(self);
    hpfi_run_thread_work(hpfi_shares_of(self->sorted.mine.count), store_words, self);
    return HPF_SUCCESS;
}

/* ---- By counting, where a rank has more elements than there are keys. No element travels. */

static hpf_index distinct_keys(const hpfi_sorter *self)
{
    return self->range.most - self->range.least + 1;
}

static void tally_keys(hpfi_sorter *self, int share, const hpfi_iterator_row *row, hpf_index begin,
                       const int64_t keys[], hpf_index count)
{
    hpf_index *tally = self->tally + share * distinct_keys(self);
    const int64_t least = self->range.least;

    (void)row, (void)begin;
    for (hpf_index i = 0; i < count; i++)
        tally[keys[i] - least]++;
}

/* The tally has become the number of elements up to and including each key. */
static void store_tally(int share, void *argument)
{
    const hpfi_sorter *self = argument;
    const hpfi_linear_range mine = self->sorted.mine;
    const hpf_index end = hpfi_share_start(mine.count, share + 1, hpfi_shares_of(mine.count));
    hpf_index at = hpfi_share_start(mine.count, share, hpfi_shares_of(mine.count));
    hpf_index key = hpfi_count_less(self->tally, distinct_keys(self), mine.first + at + 1);
    int64_t keys[CHUNK];

    for (; at < end; at += CHUNK) {
        const hpf_index count = hpfi_min(end - at, CHUNK);
        /* Mark where each key begins, and add the marks up: neither loop branches on a length. */
        int64_t value = self->range.least + key;
        memset(keys, 0, sizeof keys);
        for (; self->tally[key] < mine.first + at + count; key++)
            keys[self->tally[key] - mine.first - at]++;
        for (hpf_index i = 0; i < count; i++)
            keys[i] = value += keys[i];
        store_keys(self, at, keys, count);
    }
}

static hpf_status sort_by_counting(hpfi_scratch *scratch, hpfi_sorter *self)
{
    const hpf_index keys = distinct_keys(self);
    const int shares = (int)hpfi_min(
        hpfi_min(hpfi_shares_of(self->iterator.elements), 1 + self->iterator.elements / keys / 2),
        hpfi_threads());
    const hpfi_team everyone = hpfi_team_of_all(scratch->group);

    self->tally = hpfi_scratch_buffer(scratch, keys * (shares + 1), sizeof *self->tally);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    memset(self->tally, 0, (size_t)(keys * shares) * sizeof *self->tally);
    for_all_keys(self, shares, tally_keys);
    for (int share = 1; share < shares; share++)
        hpfi_add_counts(self->tally, self->tally + share * keys, &keys);
    HPFI_PASS(hpfi_team_allreduce(&everyone, self->tally, self->tally + keys,
                                  (size_t)keys * sizeof *self->tally, hpfi_add_counts, &keys));
    for (hpf_index key = 1; key < keys; key++)
        self->tally[key] += self->tally[key - 1];
    hpfi_run_thread_work(hpfi_shares_of(self->sorted.mine.count), store_tally, self);
    return HPF_SUCCESS;
}

/* ---- The call. */

/* Positions must be evenly spaced along a row, and copies would leave one rank all the work. */
static hpf_status place_source(hpfi_scratch *scratch, hpfi_sorter *self)
{
    const hpfi_map *map = self->source.array->map;
    bool stays = map->copies == 1;

    for (int d = 0; d < map->ndims; d++)
        stays &= map->dim[d].contiguous || (!self->grades && self->dim == HPF_NO_DIM);
    HPFI_PASS(stays ? hpfi_scratch_fetch(scratch, &self->source, NULL)
                    : hpfi_scratch_order(scratch, &self->source));
    hpfi_iterator_make((const hpfi_operand *[]){&self->source, NULL, NULL, NULL}, &self->iterator);
    if (!self->grades && self->dim == HPF_NO_DIM)
        hpfi_iterator_merge(&self->iterator);
    return HPF_SUCCESS;
}

/* The target's dimensions with the one that stands for `dim` first. */
static void order_by_lines(const hpfi_operand *target, const hpfi_operand *source, int dim,
                           int order[])
{
    hpf_index earlier = 1;
    int first = 0;

    for (int d = 0; d < dim; d++)
        earlier *= source->span[d].count;
    while (dim >= 0 && source->span[dim].count > 1 &&
           (earlier > 1 || target->span[first].count == 1))
        earlier /= target->span[first++].count;
    for (int k = 0; k < target->ndims; k++)
        order[k] = k == 0 ? first : k - (k <= first);
}

static hpf_status sort(hpfi_scratch *scratch, hpfi_sorter *self, const hpfi_operand *target)
{
    const hpf_index elements = self->source.elements, ranks = scratch->group->size;
    const hpf_index length =
        self->dim == HPF_NO_DIM ? elements : self->source.span[self->dim].count;
    int order[HPF_MAX_DIMS];
    hpfi_linear to;

    HPFI_PASS(place_source(scratch, self));
    HPFI_PASS(measure_keys(scratch, self));
    self->key_bits = hpfi_bit_length((uint64_t)self->range.most - (uint64_t)self->range.least);
    self->position_bits = self->grades ? hpfi_bit_length((hpfi_word)(length - 1)) : 0;
    self->bits =
        hpfi_bit_length((hpfi_word)(elements / length - 1)) + self->key_bits + self->position_bits;

    order_by_lines(target, &self->source, self->dim, order);
    HPFI_PASS(hpfi_linear_open_target(scratch, target, order, HPFI_OVERWRITE,
                                      self->coordinates > 1 ? HPFI_BY_ADDRESS : HPFI_BY_WALK, &to));
    self->sorted = to;
    if (self->coordinates > 1) {
        const hpf_index count = hpfi_share_start(elements, scratch->group->rank + 1, ranks) -
                                hpfi_share_start(elements, scratch->group->rank, ranks);
        const size_t size = to.size * (size_t)self->coordinates;
        HPFI_PASS(hpfi_linear_join(scratch, hpfi_scratch_elements(scratch, count, size), count,
                                   size, &self->sorted));
    }
    const bool counts = !hpfi_scratch_on_device(scratch) && !self->grades &&
                        self->dim == HPF_NO_DIM &&
                        self->key_bits < hpfi_bit_length((hpfi_word)(elements / ranks / 2));
    HPFI_PASS(counts ? sort_by_counting(scratch, self) : sort_by_words(scratch, self));
    if (self->coordinates > 1) {
        hpfi_linear columns;
        HPFI_PASS(hpfi_linear_join(scratch, self->sorted.data,
                                   self->sorted.mine.count * self->coordinates, to.size, &columns));
        HPFI_PASS(hpfi_linear_fetch(&columns, to.mine, to.data));
    }
    return hpfi_linear_store(&to);
}

static hpf_status check_target(const hpfi_sorter *self, const hpfi_operand *target)
{
    const hpfi_operand *source = &self->source;
    hpf_index largest = 0;

    if (!self->grades)
        return hpfi_operand_check_target(target, source, source->array->element);
    for (int d = 0; d < source->ndims; d++)
        if (self->dim == HPF_NO_DIM || d == self->dim)
            largest = hpfi_max(largest, source->span[d].count);
    HPFI_PASS(hpfi_operand_check_holds(target, largest));
    const hpfi_operand columns = hpfi_shape_of(2, (hpf_index[]){source->ndims, source->elements});
    return hpfi_operand_check_target(target, self->dim == HPF_NO_DIM ? &columns : source,
                                     target->array->element);
}

hpf_status hpfi_sort(const hpfi_operand *target, const hpfi_operand *source, int dim,
                     const hpf_sort_options *options, bool grades)
{
    hpfi_sorter self = {.source = *source,
                        .type = source->array->element.type,
                        .dim = dim,
                        .descending = options->descending,
                        .grades = grades,
                        .coordinates = grades && dim == HPF_NO_DIM ? source->ndims : 1,
                        .sorted_type = target->array->element.type};
    hpfi_scratch scratch;

    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the options"));
    if (!hpfi_type_is_ordered(self.type))
        return HPFI_FAIL(HPF_ERR_ARG, "%s is of %s, which has no order", source->array->label,
                         hpfi_type_name(self.type));
    HPFI_PASS(hpfi_operand_check_dim(source, dim, true));
    HPFI_PASS(check_target(&self, target));
    if (source->elements == 0)
        return HPF_SUCCESS;
    if (dim != HPF_NO_DIM && source->span[dim].count == source->elements)
        self.dim = HPF_NO_DIM;
    hpfi_scratch_open_in(&scratch, source->array->group, source->array->options.memory);
    if (self.dim != HPF_NO_DIM && source->array->map->dim[dim].parts == 1 &&
        hpfi_operand_has_map(source) &&
        (!hpfi_scratch_on_device(&scratch) || source->span[dim].count <= HPFI_NETWORK_CELLS))
        return hpfi_scratch_close(
            &scratch, hpfi_sort_lines(&scratch, target, source, dim, self.descending, grades));
    return hpfi_scratch_close(&scratch, sort(&scratch, &self, target));
}

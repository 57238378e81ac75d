/* Each rank sorts its list by owner, and sends each owner the codes of the cells: with the values
 * in a scatter, or to get the values back in a gather. A code is the cell's local indices, each in
 * a field of bits. This rank's own elements take the same way, so the arrays may overlap. */
#include "ops/irregular/direct.h"

#include "comm/collective.h"
#include "comm/sparse.h"
#include "kernel/fold.h"
#include "kernel/line.h"
#include "kernel/radix_sort.h"
#include "ops/irregular/inspector.h"
#include "ops/scratch.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { CHUNK = 1024, GUESS_BITS = 10, CODE_BITS = 31 };

/* The owners along one dimension of the indexed array. */
typedef struct {
    const hpfi_dim *dim;
    int code_shift;
    int32_t weight; /* of its part in the number of the whole part */
    /* If it is contiguous: where each part starts, and the first part for the high bits. */
    hpf_index *start;
    int32_t *guess;
    int guess_shift;
} axis;

typedef struct {
    hpfi_scratch scratch;
    hpf_array *list, *indexed;
    const hpf_indices *indices;
    bool scatters;
    hpf_op op;
    size_t size;
    axis axis[HPF_MAX_DIMS];
    int code_bits, parts;

    /* By element of the list, in element order. `slot` first holds the number of the part, or
     * `parts` if the element is masked out. */
    hpf_index count, taking_part;
    int32_t *slot, *code;
    /* By part: where its slots begin; and by slot. */
    int32_t *begin, *sorted_code;
    char *values;
    hpfi_received_messages requests;
    hpfi_alltoall_message *sent, *received; /* the values, by rank */
} direct_access;

/* ---- Whether it serves. */

static bool suits(const hpf_array *dst, const hpf_array *src, const hpfi_indexing *indexing,
                  hpf_op op)
{
    const hpf_indices *indices = indexing->indices;
    const hpf_type type = dst->element.type;
    bool on_host = !hpfi_array_on_device(dst) && !hpfi_array_on_device(src) &&
                   !(indices->mask && hpfi_array_on_device(indices->mask));

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        on_host &= !indices->index[d] || !hpfi_array_on_device(indices->index[d]);
    if (!on_host || dst->map->copies > 1 || src->map->copies > 1 ||
        hpfi_map_directory(indexing->indexed) || src->element.type != type ||
        src->element.size != dst->element.size)
        return false;
    if (hpfi_indexing_check(indexing) != HPF_SUCCESS || hpfi_op_check(op, type) != HPF_SUCCESS)
        return false;
    if (op == HPF_PRODUCT && hpfi_type_is_floating(type))
        return false;
    return !indexing->scatters || op != HPF_COPY || hpfi_ranks_follow_element_order(indexing->list);
}

/* Any status but success makes the ranks inspect after all. */
static hpf_status decline(void)
{
    return HPFI_FAIL(HPF_ERR_ARG, "the indices need an inspection");
}

/* ---- Walking the list. */

/* Up to CHUNK elements of the list along its first dimension. */
typedef struct {
    hpf_index number, count;
    hpf_index local[HPF_MAX_DIMS];
} chunk;

static bool next_chunk(const direct_access *self, chunk *at)
{
    const hpf_view *view = &self->list->view;

    at->number += at->count;
    at->local[0] += at->count;
    for (int d = 0; d + 1 < view->ndims && at->local[d] == view->count[d]; d++) {
        at->local[d] = 0;
        at->local[d + 1]++;
    }
    at->count = hpfi_min(view->count[0] - at->local[0], CHUNK);
    return at->number < self->count;
}

static char *address_of(const hpf_array *array, const chunk *at)
{
    hpf_index offset = 0;

    for (int d = 0; d < array->view.ndims; d++)
        offset += at->local[d] * array->view.stride[d];
    return (char *)array->view.data + offset * (hpf_index)array->element.size;
}

static ptrdiff_t step_of(const hpf_array *array)
{
    return array->view.stride[0] * (ptrdiff_t)array->element.size;
}

/* ---- Finding the owners. */

static hpf_status prepare_axis(direct_access *self, int d)
{
    axis *along = &self->axis[d];
    const hpfi_dim *dim = along->dim = &self->indexed->map->dim[d];
    hpf_index most = 0;

    if (dim->extent == 0)
        return decline();
    along->start = hpfi_scratch_buffer(&self->scratch, dim->parts + 1, sizeof *along->start);
    along->guess = hpfi_scratch_buffer(&self->scratch, 1 << GUESS_BITS, sizeof *along->guess);
    HPFI_PASS(self->scratch.status);
    along->start[0] = 0;
    for (int part = 0; part < dim->parts; part++) {
        along->start[part + 1] = along->start[part] + hpfi_dim_count(dim, part);
        most = hpfi_max(most, along->start[part + 1] - along->start[part]);
    }
    along->guess_shift = (int)hpfi_max(hpfi_bit_length((hpfi_word)dim->extent) - GUESS_BITS, 0);
    for (hpf_index g = 0, part = 0; g << along->guess_shift < dim->extent; g++) {
        while (along->start[part + 1] <= g << along->guess_shift)
            part++;
        along->guess[g] = (int32_t)part;
    }
    along->code_shift = self->code_bits;
    along->weight = self->parts;
    self->code_bits += hpfi_bit_length((hpfi_word)(most - 1));
    self->parts *= dim->parts;
    return self->code_bits <= CODE_BITS ? HPF_SUCCESS : decline();
}

/* The chunk's indices in one dimension, from 0. False if one is out of bounds. */
static bool read_indices(const direct_access *self, int d, const chunk *at, hpf_index index[])
{
    const hpf_array *array = self->indices->index[d], *mask = self->indices->mask;
    const uint64_t lo = (uint64_t)self->axis[d].dim->lo,
                   last = (uint64_t)self->axis[d].dim->extent - 1;
    const hpf_index count = at->count;
    uint64_t outside = 0;

    if (array)
        hpfi_line_converter(HPF_INT64, array->element.type)(
            (char *)index, sizeof *index, address_of(array, at), step_of(array), count);
    for (hpf_index i = 0; !array && i < count; i++)
        index[i] = self->indices->constant[d];
    if (mask) {
        const char *truth = address_of(mask, at);
        for (hpf_index i = 0, step = step_of(mask); i < count; i++)
            index[i] =
                (hpf_index)(lo + (((uint64_t)index[i] - lo) & -(uint64_t)(truth[i * step] != 0)));
    }
#pragma omp simd reduction(| : outside)
    for (hpf_index i = 0; i < count; i++) {
        const uint64_t offset = (uint64_t)index[i] - lo;
        outside |= offset | (last - offset);
        index[i] = (hpf_index)offset;
    }
    return outside >> 63 == 0;
}

INLINE void add_digits(const axis *along, const hpf_index index[], hpf_index count,
                       int32_t *restrict part, int32_t *restrict code, bool first)
{
    const axis a = *along;

    for (hpf_index i = 0; i < count; i++) {
        int32_t owner;
        hpf_index local;
        if (__builtin_expect(a.dim->contiguous, 1)) {
            for (owner = a.guess[index[i] >> a.guess_shift]; index[i] >= a.start[owner + 1];)
                owner++;
            local = index[i] - a.start[owner];
        } else {
            owner = hpfi_dim_owner(a.dim, a.dim->lo + index[i]);
            local = hpfi_dim_local(a.dim, a.dim->lo + index[i]);
        }
        part[i] = first ? owner : part[i] + owner * a.weight;
        code[i] = first ? (int32_t)local : code[i] | (int32_t)local << a.code_shift;
    }
}

/* Leaves the counts of the parts in `begin`, two places up. */
static hpf_status find_owners(direct_access *self)
{
    const hpf_array *mask = self->indices->mask;
    int32_t *counts = self->begin + 2;
    hpf_index index[CHUNK];

    memset(self->begin, 0, ((size_t)self->parts + 3) * sizeof *self->begin);
    for (chunk at = {0}; next_chunk(self, &at);) {
        int32_t *part = self->slot + at.number, *code = self->code + at.number;
        for (int d = 0; d < self->indexed->map->ndims; d++) {
            if (!read_indices(self, d, &at, index))
                return decline();
            if (d == 0)
                add_digits(&self->axis[d], index, at.count, part, code, true);
            else
                add_digits(&self->axis[d], index, at.count, part, code, false);
        }
        const char *truth = mask ? address_of(mask, &at) : NULL;
        for (hpf_index i = 0; mask && i < at.count; i++)
            part[i] += (self->parts - part[i]) * (truth[i * step_of(mask)] == 0);
        for (hpf_index i = 0; i < at.count; i++)
            counts[part[i]]++;
    }
    return HPF_SUCCESS;
}

/* Dealing the elements out moves each entry of `next` up to the beginning of the next part. */
static void sort_by_owner(direct_access *self)
{
    int32_t *restrict next = self->begin + 1, *restrict slot = self->slot;
    int32_t *restrict sorted = self->sorted_code;
    const int32_t *code = self->code;

    for (int part = 0; part < self->parts; part++)
        next[part + 1] += next[part];
    for (hpf_index k = 0, count = self->count; k < count; k++) {
        slot[k] = next[slot[k]]++;
        sorted[slot[k]] = code[k];
    }
    self->taking_part = self->begin[self->parts];
}

static hpf_status prepare(direct_access *self)
{
    hpfi_scratch *scratch = &self->scratch;

    self->parts = 1;
    self->count = hpfi_part_cells(self->list->map, scratch->group->rank);
    for (int d = 0; d < self->indexed->map->ndims; d++)
        HPFI_PASS(prepare_axis(self, d));
    const hpfi_footprint stored = hpfi_array_footprint(self->indexed);
    if (self->count > INT32_MAX || (stored.end - stored.begin) / self->size > INT32_MAX)
        return decline();
    self->begin = hpfi_scratch_buffer(scratch, self->parts + 3, sizeof *self->begin);
    self->slot = hpfi_scratch_buffer(scratch, self->count, sizeof *self->slot);
    self->sorted_code = hpfi_scratch_buffer(scratch, self->count, sizeof *self->sorted_code);
    /* The codes are done with before the values come. */
    self->values = hpfi_scratch_buffer(
        scratch, self->count, self->size > sizeof *self->code ? self->size : sizeof *self->code);
    self->code = (void *)self->values;
    self->sent =
        hpfi_scratch_buffer(scratch, 2 * (hpf_index)scratch->group->size, sizeof *self->sent);
    HPFI_PASS(scratch->status);
    self->received = self->sent + scratch->group->size;
    memset(self->sent, 0, 2 * (size_t)scratch->group->size * sizeof *self->sent);
    HPFI_PASS(find_owners(self));
    sort_by_owner(self);
    return HPF_SUCCESS;
}

/* ---- Moving elements. */

/* Between the cells `listed[list[i]]` and `evenly[i * step]`. Entries from `limit` on are skipped.
 */
INLINE void copy_listed_of_size(char *listed, const int32_t list[], hpf_index limit, char *evenly,
                                ptrdiff_t step, hpf_index count, bool to_listed, ptrdiff_t size)
{
    for (hpf_index i = 0; i < count; i++, evenly += step)
        if (list[i] < limit)
            memcpy(to_listed ? listed + list[i] * size : evenly,
                   to_listed ? evenly : listed + list[i] * size, (size_t)size);
}

INLINE void copy_listed(char *listed, const int32_t list[], hpf_index limit, char *evenly,
                        ptrdiff_t step, hpf_index count, bool to_listed, size_t size)
{
    if (size == sizeof(float))
        copy_listed_of_size(listed, list, limit, evenly, step, count, to_listed, sizeof(float));
    else if (size == sizeof(double))
        copy_listed_of_size(listed, list, limit, evenly, step, count, to_listed, sizeof(double));
    else
        copy_listed_of_size(listed, list, limit, evenly, step, count, to_listed, (ptrdiff_t)size);
}

/* Between the list and the slots. */
INLINE void copy_list(const direct_access *self, bool to_slots)
{
    for (chunk at = {0}; next_chunk(self, &at);)
        copy_listed(self->values, self->slot + at.number, self->taking_part,
                    address_of(self->list, &at), step_of(self->list), at.count, to_slots,
                    self->size);
}

/* Codes become distances, in elements, from this rank's first element. */
static void decode(const direct_access *self, int32_t code[], hpf_index count)
{
    const hpf_view *view = &self->indexed->view;
    int32_t offset[CHUNK];

    if (view->ndims == 1 && view->stride[0] == 1)
        return;
    for (hpf_index done = 0; done < count; done += CHUNK) {
        const hpf_index n = hpfi_min(count - done, CHUNK);
        memset(offset, 0, (size_t)n * sizeof *offset);
        for (int d = 0; d < view->ndims; d++) {
            const int shift = self->axis[d].code_shift;
            const int end = d + 1 < view->ndims ? self->axis[d + 1].code_shift : self->code_bits;
            const int32_t field = (int32_t)((UINT32_C(1) << (end - shift)) - 1);
            const int32_t stride = view->count[d] > 1 ? (int32_t)view->stride[d] : 0;
#pragma omp simd
            for (hpf_index i = 0; i < n; i++)
                offset[i] += (code[done + i] >> shift & field) * stride;
        }
        memcpy(code + done, offset, (size_t)n * sizeof *offset);
    }
}

static void combine_listed(const direct_access *self, char *to, const int32_t list[],
                           const char *from, hpf_index count)
{
    const ptrdiff_t size = (ptrdiff_t)self->size;
    const hpfi_copy_loops_loop loop = {HPFI_LOOP_LIST, count, {size, list}, {size, NULL}, NULL};

    if (self->op == HPF_COPY)
        copy_listed(to, list, INT64_MAX, (char *)from, size, count, true, self->size);
    else
        hpfi_list_combiner(self->op, self->indexed->element.type)(to, from, &loop);
}

/* ---- The exchange. */

/* The cells that one rank names in this rank's part, and room for their values. */
typedef struct {
    int32_t *cell;
    char *values;
    hpf_index count;
} request;

/* A schedule adds up a rank's values for another's cell before they meet the cell's own, and the
 * rounding must be the same here. Afterwards the request names each cell once. */
static hpf_status add_up_repeats(direct_access *self, request *one)
{
    const hpf_type type = self->indexed->element.type;
    const size_t size = self->size;
    hpf_index *number = hpfi_scratch_buffer(&self->scratch, one->count, sizeof *number);
    hpfi_distinct distinct = {0};
    hpf_status status;

    HPFI_TRY(self->scratch.status);
    for (hpf_index i = 0; i < one->count; i++)
        number[i] = one->cell[i];
    HPFI_TRY(hpfi_renumber(number, one->count, &distinct));
    if (distinct.count == one->count)
        goto done;
    char *sums = hpfi_scratch_buffer(&self->scratch, distinct.count, size);
    HPFI_TRY(self->scratch.status);
    for (hpf_index i = 0; i < one->count; i++)
        one->cell[i] = (int32_t)number[i];
    /* Only -0 leaves every number as it is. */
    if (type == HPF_FLOAT || type == HPF_FLOAT_COMPLEX)
        hpfi_repeat(sums, (const float[]){-0.0F, -0.0F}, size, distinct.count);
    else
        hpfi_repeat(sums, (const double[]){-0.0, -0.0}, size, distinct.count);
    combine_listed(self, sums, one->cell, one->values, one->count);
    for (hpf_index i = 0; i < distinct.count; i++)
        one->cell[i] = (int32_t)distinct.value[i];
    *one = (request){one->cell, sums, distinct.count};
done:
    free(distinct.value);
    return status;
}

static hpf_status send_codes(direct_access *self, hpf_status local, request *own)
{
    hpfi_group *group = self->scratch.group;
    hpfi_alltoall_message *values = self->scatters ? self->sent : self->received;
    hpfi_outgoing_message *messages =
        hpfi_scratch_buffer(&self->scratch, group->size, sizeof *messages);
    size_t count = 0;

    local = local == HPF_SUCCESS ? self->scratch.status : local;
    for (int part = 0; local == HPF_SUCCESS && part < self->parts; part++) {
        const int rank = hpfi_part_rank(self->indexed->map, part, 0);
        const size_t first = (size_t)self->begin[part];
        request asked = {self->sorted_code + first, self->values + first * self->size,
                         self->begin[part + 1] - self->begin[part]};
        if (rank == group->rank) {
            *own = asked;
            continue;
        }
        if (self->op == HPF_SUM && hpfi_type_is_floating(self->indexed->element.type))
            local = add_up_repeats(self, &asked);
        messages[count++] =
            (hpfi_outgoing_message){rank, (size_t)asked.count * sizeof *asked.cell, asked.cell};
        values[rank] = (hpfi_alltoall_message){.data = asked.values,
                                               .bytes = (size_t)asked.count * self->size};
    }
    return hpfi_sparse_exchange(group, local, count, messages, &self->requests);
}

/* List the requests of all ranks by rank, with their cells decoded. */
static hpf_status take_requests(direct_access *self, request own, request **requests)
{
    const int ranks = self->scratch.group->size;
    hpfi_alltoall_message *values = self->scatters ? self->received : self->sent;
    char *room = hpfi_scratch_buffer(
        &self->scratch, (hpf_index)(self->requests.bytes / sizeof(int32_t)), self->size);

    *requests = hpfi_scratch_buffer(&self->scratch, ranks, sizeof **requests);
    HPFI_PASS(hpfi_scratch_agree(&self->scratch));
    memset(*requests, 0, (size_t)ranks * sizeof **requests);
    (*requests)[self->scratch.group->rank] = own;
    for (size_t m = 0; m < self->requests.count; m++) {
        const hpfi_outgoing_message *message = &self->requests.message[m];
        const size_t count = message->bytes / sizeof(int32_t);
        (*requests)[message->peer] = (request){(int32_t *)message->data, room, (hpf_index)count};
        values[message->peer] = (hpfi_alltoall_message){.data = room, .bytes = count * self->size};
        room += count * self->size;
    }
    for (int rank = 0; rank < ranks; rank++)
        decode(self, (*requests)[rank].cell, (*requests)[rank].count);
    return HPF_SUCCESS;
}

static hpf_status gather(direct_access *self, const request requests[])
{
    for (const request *one = requests; one < requests + self->scratch.group->size; one++)
        copy_listed(self->indexed->view.data, one->cell, INT64_MAX, one->values,
                    (ptrdiff_t)self->size, one->count, false, self->size);
    HPFI_PASS(hpfi_alltoall(self->scratch.group, self->sent, self->received));
    copy_list(self, false);
    hpfi_array_written(self->list);
    return HPF_SUCCESS;
}

static hpf_status scatter(direct_access *self, const request requests[])
{
    hpfi_group *group = self->scratch.group;

    HPFI_PASS(hpfi_alltoall(group, self->sent, self->received));
    for (const request *one = requests; one < requests + group->size; one++)
        combine_listed(self, self->indexed->view.data, one->cell, one->values, one->count);
    hpfi_array_written(self->indexed);
    return HPF_SUCCESS;
}

hpf_status hpfi_access_directly(hpf_array *dst, const hpf_array *src, const hpfi_indexing *indexing,
                                hpf_op op, bool *done)
{
    const bool scatters = indexing->scatters;
    direct_access self = {.list = scatters ? (hpf_array *)src : dst,
                          .indexed = scatters ? dst : (hpf_array *)src,
                          .indices = indexing->indices,
                          .scatters = scatters,
                          .op = op,
                          .size = dst->element.size};
    request own = {0}, *requests = NULL;
    hpf_status status;

    if (!(*done = suits(dst, src, indexing, op)))
        return HPF_SUCCESS;
    hpfi_scratch_open(&self.scratch, dst->group);
    status = prepare(&self);
    if (status == HPF_SUCCESS && scatters)
        copy_list(&self, true);
    status = send_codes(&self, status, &own);
    if (status == HPF_ERR_ARG) {
        *done = false;
        return hpfi_scratch_close(&self.scratch, HPF_SUCCESS);
    }
    HPFI_TRY(status);
    HPFI_TRY(take_requests(&self, own, &requests));
    status = scatters ? scatter(&self, requests) : gather(&self, requests);
done:
    hpfi_received_messages_free(&self.requests);
    return hpfi_scratch_close(&self.scratch, status);
}

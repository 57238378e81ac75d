/* PACK, UNPACK and RESHAPE: intervals of one sequence become intervals of another. */
#include "kernel/fold.h"
#include "ops/intrinsic/intrinsic.h"
#include "ops/intrinsic/linearize.h"
#include "ops/on_device.h"

#include <inttypes.h>
#include <string.h>

/* This rank's elements, and side by side those of them that the mask selects. */
typedef struct {
    hpfi_linear all, mask;
    char *chosen;
    /* These of the selected ones are in this rank's piece of the vector, and are used there. */
    hpfi_linear_range in_place;
    char *in_vector;
    bool packing;
    int shares;
    hpf_index before[HPFI_MOST_SHARES + 1]; /* how many are selected in the earlier shares */
    hpfi_choice_args on_device;
} selection;

static hpf_index share_start(const selection *self, int share)
{
    return hpfi_share_start(self->all.mine.count, share, self->shares);
}

static void count_share(int share, void *argument)
{
    selection *self = argument;
    const hpf_index begin = share_start(self, share), count = share_start(self, share + 1) - begin;

    self->before[share + 1] = count ? hpfi_count_true(self->mask.data + begin, count) : 0;
}

/* Move selected elements, from number `at` on, until `chosen` reaches `end`. Returns the number
 * after the last. There is no branch on single values of the mask, which may be as good as random:
 * an element that is not selected is copied too, and then overwritten or copied onto itself. */
static inline __attribute__((always_inline)) size_t move_chosen(char *all, const char *mask,
                                                                size_t at, char *chosen,
                                                                const char *end, size_t size,
                                                                bool packing)
{
    while (chosen < end) {
        const size_t group =
            (size_t)(end - chosen) >= sizeof(uint64_t) * size ? sizeof(uint64_t) : 1;
        uint64_t truths = 1;
        if (group > 1)
            memcpy(&truths, mask + at, sizeof truths);
        if (truths == UINT64_C(0x0101010101010101)) {
            memcpy(packing ? chosen : all + at * size, packing ? all + at * size : chosen,
                   sizeof truths * size);
            chosen += sizeof truths * size;
        } else if (truths != 0) {
#pragma GCC unroll 8
            for (size_t i = at; i < at + group; i++) {
                const size_t taken = mask[i] != 0;
                if (packing)
                    memcpy(chosen, all + i * size, size);
                else
                    memmove(all + i * size, (const char *[]){all + i * size, chosen}[taken], size);
                chosen += taken * size;
            }
        }
        at += group;
    }
    return at;
}

static inline __attribute__((always_inline)) size_t
move_of_size(const selection *self, size_t at, char *chosen, hpf_index count, size_t size)
{
    char *all = self->all.data, *end = chosen + (size_t)count * size;

    return self->packing ? move_chosen(all, self->mask.data, at, chosen, end, size, true)
                         : move_chosen(all, self->mask.data, at, chosen, end, size, false);
}

static void move_share(int share, void *argument)
{
    const selection *self = argument;
    const hpfi_linear_range in_place = self->in_place;
    const hpf_index cut[] = {0, in_place.first, in_place.first + in_place.count, INT64_MAX};
    const size_t size = self->all.size;
    size_t at = (size_t)share_start(self, share);

    for (int part = 0; part < 3; part++) {
        const hpf_index first = hpfi_max(self->before[share], cut[part]);
        const hpf_index count = hpfi_min(self->before[share + 1], cut[part + 1]) - first;
        if (count <= 0)
            continue;
        char *chosen = part == 1 ? self->in_vector + (size_t)(first - in_place.first) * size
                                 : self->chosen + (size_t)first * size;
        if (size == sizeof(uint32_t))
            at = move_of_size(self, at, chosen, count, sizeof(uint32_t));
        else if (size == sizeof(uint64_t))
            at = move_of_size(self, at, chosen, count, sizeof(uint64_t));
        else
            at = move_of_size(self, at, chosen, count, size);
    }
}

static hpf_status move_all(hpfi_scratch *scratch, selection *self)
{
    hpfi_choice_args *task = &self->on_device;

    if (!hpfi_scratch_on_device(scratch)) {
        hpfi_run_thread_work(self->shares, move_share, self);
        return HPF_SUCCESS;
    }
    task->size = (int64_t)self->all.size;
    task->packing = self->packing;
    task->chosen = self->chosen;
    task->direct = self->in_vector;
    task->first_direct = self->in_place.first;
    task->direct_count = self->in_place.count;
    return hpfi_device_move_chosen(scratch->group->device, task);
}

static hpf_index count_on_host(selection *self)
{
    self->shares = hpfi_shares_of(self->all.mine.count);
    hpfi_run_thread_work(self->shares, count_share, self);
    for (int share = 0; share < self->shares; share++)
        self->before[share + 1] += self->before[share];
    return self->before[self->shares];
}

static hpf_status count_on_device(hpfi_scratch *scratch, selection *self, hpf_index *count)
{
    hpfi_choice_args *task = &self->on_device;
    hpfi_iterator cells;

    hpfi_linear_iterator((const hpfi_linear *[]){&self->all, NULL, &self->mask, NULL}, &cells);
    task->cells = hpfi_nest_for_device(&cells, task->at);
    char *room = hpfi_scratch_elements(scratch, 1, hpfi_device_plan_choice(task));
    HPFI_PASS(hpfi_scratch_agree(scratch));
    return hpfi_device_count_chosen(scratch->group->device, task, room, count);
}

/* Let the selected elements that this rank has of the vector skip the buffer. */
static void use_in_place(selection *self, const hpfi_linear *chosen, const hpfi_linear *vector)
{
    const hpfi_linear_range a = chosen->mine, b = vector->mine;
    const hpf_index first = hpfi_max(a.first, b.first);
    const hpf_index count = hpfi_min(a.first + a.count, b.first + b.count) - first;

    if (count <= 0)
        return;
    self->in_place = (hpfi_linear_range){first - a.first, count};
    self->in_vector = vector->data + (size_t)(first - b.first) * vector->size;
}

/* Open the operand and its mask, and give the sequence that the selected elements make. */
static hpf_status select_from(hpfi_scratch *scratch, const hpfi_operand *operand,
                              const hpfi_operand *mask, hpfi_element element, selection *self,
                              hpfi_linear *chosen)
{
    hpf_index count = 0;

    HPFI_PASS(
        hpfi_linear_open(scratch, operand, NULL, element, HPFI_READ, HPFI_BY_WALK, &self->all));
    HPFI_PASS(hpfi_linear_open(scratch, mask, &self->all, HPFI_BOOLEAN, HPFI_READ, HPFI_BY_WALK,
                               &self->mask));
    if (hpfi_scratch_on_device(scratch))
        HPFI_PASS(count_on_device(scratch, self, &count));
    else
        count = count_on_host(self);
    self->chosen = hpfi_scratch_elements(scratch, count, element.size);
    return hpfi_linear_join(scratch, self->chosen, count, element.size, chosen);
}

static hpf_status check_room(const hpfi_operand *vector, const hpfi_operand *mask, hpf_index count)
{
    if (count <= vector->elements)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_SHAPE, "%s selects %" PRId64 " elements, but %s has only %" PRId64,
                     mask->array->label, count, vector->array->label, vector->elements);
}

/* Only the selected elements are converted, since the others might overflow. */
static hpf_status convert_chosen(hpfi_scratch *scratch, hpfi_element to, hpfi_element from,
                                 hpfi_linear *chosen)
{
    char *converted = hpfi_scratch_elements(scratch, chosen->mine.count, to.size);

    HPFI_PASS(hpfi_scratch_agree(scratch));
    HPFI_PASS(hpfi_scratch_convert(scratch, to, converted, from, chosen->data, chosen->mine.count));
    chosen->data = converted;
    chosen->size = to.size;
    return HPF_SUCCESS;
}

static hpf_status pack(hpfi_scratch *scratch, const hpfi_operand *target,
                       const hpfi_operand *source, const hpfi_operand *mask, hpf_index *count)
{
    const hpfi_element stored = target->array->element, given = source->array->element;
    selection self = {.packing = true};
    hpfi_linear chosen, to;
    hpfi_intent use;

    HPFI_PASS(hpfi_scratch_intent_of(scratch, target->array, 2,
                                     (const hpf_array *[]){source->array, mask->array}, &use));
    HPFI_PASS(select_from(scratch, source, mask, given, &self, &chosen));
    HPFI_PASS(check_room(target, mask, chosen.elements));
    HPFI_PASS(hpfi_linear_open_target(
        scratch, target, NULL, chosen.elements < target->elements ? HPFI_READ : HPFI_OVERWRITE,
        HPFI_BY_ADDRESS, &to));
    const bool direct = use != HPFI_REPLACE && stored.type == given.type;
    if (direct)
        use_in_place(&self, &chosen, &to);
    HPFI_PASS(move_all(scratch, &self));
    if (stored.type != given.type)
        HPFI_PASS(convert_chosen(scratch, stored, given, &chosen));
    HPFI_PASS(direct ? hpfi_linear_fetch_remote(&chosen, to.mine, to.data)
                     : hpfi_linear_fetch(&chosen, to.mine, to.data));
    if (count)
        *count = chosen.elements;
    return hpfi_linear_store(&to);
}

hpf_status hpfi_pack(const hpfi_operand *target, const hpfi_operand *source,
                     const hpfi_operand *mask, hpf_index *count)
{
    hpfi_scratch scratch;

    HPFI_PASS(hpfi_operand_check_converts(target, source));
    HPFI_PASS(hpfi_operand_check_mask(mask, source, "mask"));
    hpfi_scratch_open_in(&scratch, target->array->group, source->array->options.memory);
    return hpfi_scratch_close(&scratch, pack(&scratch, target, source, mask, count));
}

static hpf_status unpack(hpfi_scratch *scratch, const hpfi_operand *target,
                         const hpfi_operand *source, const hpfi_operand *mask)
{
    selection self = {.packing = false};
    hpfi_linear chosen, from;
    hpfi_intent use;

    HPFI_PASS(hpfi_scratch_intent_of(scratch, target->array, 1,
                                     (const hpf_array *[]){source->array}, &use));
    HPFI_PASS(select_from(scratch, target, mask, target->array->element, &self, &chosen));
    HPFI_PASS(check_room(source, mask, chosen.elements));
    HPFI_PASS(hpfi_linear_open(scratch, source, NULL, target->array->element, HPFI_READ,
                               HPFI_BY_ADDRESS, &from));
    if (use == HPFI_REPLACE) {
        HPFI_PASS(hpfi_linear_fetch(&from, chosen.mine, chosen.data));
    } else {
        use_in_place(&self, &chosen, &from);
        HPFI_PASS(hpfi_linear_fetch_remote(&from, chosen.mine, chosen.data));
    }
    HPFI_PASS(move_all(scratch, &self));
    return hpfi_linear_store(&self.all);
}

hpf_status hpfi_unpack(const hpfi_operand *target, const hpfi_operand *source,
                       const hpfi_operand *mask)
{
    hpfi_scratch scratch;

    HPFI_PASS(hpfi_operand_check_converts(target, source));
    HPFI_PASS(hpfi_operand_check_mask(mask, target, "mask"));
    hpfi_scratch_open_in(&scratch, target->array->group, target->array->options.memory);
    return hpfi_scratch_close(&scratch, unpack(&scratch, target, source, mask));
}

/* Fill the target from position `start` on. A rank fetches at most one round, and repeats that. */
static hpf_status add_padding(const hpfi_linear *to, hpf_index start, const hpfi_linear *pad)
{
    const hpf_index first = hpfi_max(to->mine.first, start);
    const hpf_index count = hpfi_max(to->mine.first + to->mine.count - first, 0);
    const hpfi_linear_range round = {(first - start) % pad->elements,
                                     hpfi_min(count, pad->elements)};
    char *data = count ? to->data + (size_t)(first - to->mine.first) * to->size : NULL;

    HPFI_PASS(hpfi_linear_fetch(pad, round, data));
    HPFI_PASS(hpfi_linear_fetch(pad, (hpfi_linear_range){round.first - pad->elements, round.count},
                                data));
    for (hpf_index done = round.count; data && done < count; done *= 2)
        HPFI_PASS(hpfi_scratch_copy(to->scratch, data + (size_t)done * to->size, data,
                                    (size_t)hpfi_min(done, count - done) * to->size));
    return HPF_SUCCESS;
}

static hpf_status reshape(hpfi_scratch *scratch, const hpfi_operand *target,
                          const hpfi_operand *source, const hpfi_operand *pad, const int order[])
{
    const hpfi_element element = target->array->element;
    const bool padded = source->elements < target->elements;
    hpfi_linear to, from, padding;
    hpfi_intent use;

    HPFI_PASS(hpfi_scratch_intent_of(scratch, target->array, 2,
                                     (const hpf_array *[]){source->array, pad->array}, &use));
    HPFI_PASS(hpfi_linear_open(scratch, source, NULL, element, HPFI_READ, HPFI_BY_ADDRESS, &from));
    if (padded)
        HPFI_PASS(
            hpfi_linear_open(scratch, pad, NULL, element, HPFI_READ, HPFI_BY_ADDRESS, &padding));
    HPFI_PASS(hpfi_linear_open_target(scratch, target, order, use, HPFI_BY_ADDRESS, &to));
    HPFI_PASS(hpfi_linear_fetch(&from, to.mine, to.data));
    if (padded)
        HPFI_PASS(add_padding(&to, from.elements, &padding));
    return hpfi_linear_store(&to);
}

hpf_status hpfi_reshape(const hpfi_operand *target, const hpfi_operand *source,
                        const hpfi_operand *pad, const int order[])
{
    bool named[HPF_MAX_DIMS] = {false};
    hpfi_scratch scratch;

    HPFI_PASS(hpfi_operand_check_converts(target, source));
    HPFI_PASS(hpfi_operand_check_converts(target, pad));
    for (int k = 0; order && k < target->ndims; named[order[k++]] = true)
        if (order[k] < 0 || order[k] >= target->ndims || named[order[k]])
            return HPFI_FAIL(
                HPF_ERR_ARG,
                "the order must name each dimension of %s once, but its %s entry is %d",
                target->array->label, hpfi_ordinal(k), order[k]);
    if (source->elements < target->elements && pad->elements == 0)
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "%s needs %" PRId64 " elements, but %s has only %" PRId64
                         " and there are none to pad with",
                         target->array->label, target->elements, source->array->label,
                         source->elements);
    hpfi_scratch_open_in(&scratch, target->array->group, source->array->options.memory);
    return hpfi_scratch_close(&scratch, reshape(&scratch, target, source, pad, order));
}

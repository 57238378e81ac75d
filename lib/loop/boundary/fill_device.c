/* Turning the fills of device arrays into independent copies on the GPU. */
#include "loop/boundary/fill_device.h"

#include "comm/profile/record.h"
#include "device/launch.h"

#include <string.h>

/* Where the order matters: folds, and then each dimension. */
enum { STAGES = 1 + HPF_MAX_DIMS };

struct hpfi_device_fills {
    hpfi_device *device;
    hpfi_vector fills, copies, constants;
    hpfi_launch_list stage[STAGES];
    char *values; /* of the constants, as they were last put in `placed` */
    hpfi_device_block placed;
    int64_t rebinds; /* of the arrays when the copies were aimed, or -1 */
};

/* The value of a rule, and its place among the values. */
typedef struct {
    const void *value;
    size_t at, size;
} constant;

/* Twice over: the two layers of a side, and then the two sides. */
enum { PAIRINGS = 2 };

typedef struct {
    const hpfi_device_fills *all;
    const hpf_array *array;
    hpfi_cells cells;
    int stage;
    bool negate;
    ptrdiff_t constant_at; /* -1 if the source is a cell */
    hpf_index to_source[HPF_MAX_DIMS];
    /* Each pairing repeats the copy this many elements further on. */
    int pairings;
    struct {
        hpf_index to, from;
    } twin[PAIRINGS];
    bool absorbed; /* as the twin of another */
} boundary_copy;

hpf_status hpfi_device_fills_add(hpfi_device_fills **all, hpfi_fill fill, const hpfi_vector *region)
{
    HPFI_FOR_CELLS(box, region) {
        if (!*all) {
            HPFI_PASS(HPFI_ALLOC(*all, 1));
            **all = (hpfi_device_fills){.device = fill.array->group->device, .rebinds = -1};
        }
        fill.cells = *box;
        HPFI_PASS(HPFI_PUSH(&(*all)->fills, &fill));
    }
    return HPF_SUCCESS;
}

static boundary_copy *copy_at(const hpfi_device_fills *all, size_t i)
{
    return (boundary_copy *)all->copies.items + i;
}

static size_t value_bytes(const hpfi_device_fills *all)
{
    if (all->constants.count == 0)
        return 0;
    const constant *last = (const constant *)all->constants.items + all->constants.count - 1;
    return (size_t)hpfi_round_up((hpf_index)(last->at + last->size), HPFI_WIDEST_WORD);
}

static hpf_status place_constant(hpfi_device_fills *all, const hpfi_fill *fill, ptrdiff_t *at)
{
    const constant *known = all->constants.items;
    const constant made = {hpfi_fill_rule(fill)->value, value_bytes(all),
                           fill->array->element.size};

    for (size_t c = 0; c < all->constants.count; c++)
        if (known[c].value == made.value) {
            *at = (ptrdiff_t)known[c].at;
            return HPF_SUCCESS;
        }
    *at = (ptrdiff_t)made.at;
    return HPFI_PUSH(&all->constants, &made);
}

static bool stays_in_place(const hpfi_fill *fill)
{
    return fill->layer.kind == HPFI_LAYER_COPIED &&
           fill->layer.source == fill->cells.span[fill->dim].first;
}

/* The part of a copy whose sources `earlier` stores, as a copy from that one's sources. */
static bool pass_through(const boundary_copy *copy, const boundary_copy *earlier,
                         boundary_copy *joined)
{
    *joined = *copy;
    joined->negate ^= earlier->negate;
    joined->constant_at = earlier->constant_at;
    for (int d = 0; d < copy->array->map->ndims; d++) {
        hpfi_span stored = earlier->cells.span[d];
        stored.first -= copy->to_source[d];
        joined->cells.span[d] = hpfi_span_intersect(copy->cells.span[d], stored);
        joined->to_source[d] += earlier->to_source[d];
        if (joined->cells.span[d].count == 0)
            return false;
    }
    return true;
}

/* Add a copy in parts, none of which reads what the copies from `first` on store. */
static hpf_status add_independent(hpfi_device_fills *all, boundary_copy copy, size_t first)
{
    const size_t end = copy.constant_at < 0 ? all->copies.count : first;
    hpfi_vector rest = {0};
    boundary_copy joined;
    hpf_status status;

    HPFI_TRY(HPFI_PUSH(&rest, &copy.cells));
    for (size_t e = first; e < end; e++) {
        if (!pass_through(&copy, copy_at(all, e), &joined))
            continue;
        HPFI_TRY(HPFI_PUSH(&all->copies, &joined));
        HPFI_TRY(hpfi_cells_subtract(&rest, copy.array->map->ndims, &joined.cells));
    }
    HPFI_FOR_CELLS(box, &rest) {
        copy.cells = *box;
        HPFI_TRY(HPFI_PUSH(&all->copies, &copy));
    }
done:
    hpfi_vector_free(&rest);
    return status;
}

static bool are_alike(const boundary_copy *a, const boundary_copy *b)
{
    bool alike = !b->absorbed && a->stage == b->stage && a->negate == b->negate &&
                 a->constant_at == b->constant_at && a->pairings == b->pairings &&
                 memcmp(a->twin, b->twin, sizeof a->twin) == 0;

    for (int d = 0; alike && d < a->array->map->ndims; d++)
        alike = a->cells.span[d].count == b->cells.span[d].count &&
                a->cells.span[d].step == b->cells.span[d].step;
    return alike;
}

/* In elements, from the first target or source of `a` to that of `b`. */
static hpf_index distance(const boundary_copy *a, const boundary_copy *b, bool of_sources)
{
    hpf_index sum = 0;

    for (int d = 0; d < a->array->map->ndims; d++)
        sum += (b->cells.span[d].first - a->cells.span[d].first +
                (of_sources ? b->to_source[d] - a->to_source[d] : 0)) *
               a->array->view.stride[d];
    return sum;
}

/* Join each copy from `first` on with the nearest that is like it. Across the fastest dimension a
 * layer has one cell in a cache line, and apart the layers would each fetch all those lines. */
static void pair_up(hpfi_device_fills *all, size_t first, int pairing)
{
    boundary_copy *const end = copy_at(all, all->copies.count);

    for (boundary_copy *a = copy_at(all, first); a < end; a++) {
        boundary_copy *b = NULL;
        for (boundary_copy *other = a + 1; !a->absorbed && a->pairings == pairing && other < end;
             other++)
            if (are_alike(a, other) &&
                (!b || hpfi_abs(distance(a, other, false)) < hpfi_abs(distance(a, b, false))))
                b = other;
        if (!b)
            continue;
        boundary_copy *low = distance(a, b, false) > 0 ? a : b, *high = low == a ? b : a;
        low->twin[pairing].to = distance(low, high, false);
        low->twin[pairing].from = low->constant_at < 0 ? distance(low, high, true) : 0;
        low->pairings++;
        high->absorbed = true;
    }
}

static hpf_status add_array(hpfi_device_fills *all, const hpfi_fill *begin, const hpfi_fill *end)
{
    const size_t first = all->copies.count;
    bool by_dimension = false;

    for (const hpfi_fill *fill = begin; fill < end; fill++)
        by_dimension |=
            fill->layer.kind == HPFI_LAYER_COMPUTED || (stays_in_place(fill) && fill->layer.negate);
    for (const hpfi_fill *fill = begin; fill < end; fill++) {
        boundary_copy copy = {.all = all,
                              .array = fill->array,
                              .cells = fill->cells,
                              .stage = by_dimension && !fill->layer.folds ? 1 + fill->dim : 0,
                              .negate = fill->layer.negate,
                              .constant_at = -1};
        if (fill->layer.kind == HPFI_LAYER_COMPUTED || (stays_in_place(fill) && !copy.negate))
            continue;
        if (fill->layer.kind == HPFI_LAYER_CONSTANT)
            HPFI_PASS(place_constant(all, fill, &copy.constant_at));
        else
            copy.to_source[fill->dim] = fill->layer.source - fill->cells.span[fill->dim].first;
        HPFI_PASS(add_independent(all, copy, by_dimension ? all->copies.count : first));
    }
    for (int pairing = 0; pairing < PAIRINGS && first < all->copies.count; pairing++)
        pair_up(all, first, pairing);
    return HPF_SUCCESS;
}

static hpf_status list_copy(hpfi_device_fills *all, const boundary_copy *copy)
{
    const hpf_array *array = copy->array;
    hpfi_copy_shape loops = {
        .to = array->element, .from = array->element, .loops = array->view.ndims};

    for (int d = 0; d < loops.loops; d++) {
        const hpfi_span span = copy->cells.span[d];
        const ptrdiff_t step = span.step * array->view.stride[d] * (ptrdiff_t)array->element.size;
        loops.loop[d] = (hpfi_copy_loop){
            .count = span.count, .to.step = step, .from.step = copy->constant_at < 0 ? step : 0};
    }
    for (int p = 0; p < copy->pairings; p++)
        loops.loop[loops.loops++] =
            (hpfi_copy_loop){.count = 2,
                             .to.step = copy->twin[p].to * (ptrdiff_t)array->element.size,
                             .from.step = copy->twin[p].from * (ptrdiff_t)array->element.size};
    return hpfi_launch_add(&all->stage[copy->stage], &loops, 0, copy);
}

hpf_status hpfi_device_fills_prepare(hpfi_device_fills *all)
{
    const hpfi_fill *fill = all->fills.items;

    for (size_t first = 0, end = 0; first < all->fills.count; first = end) {
        while (end < all->fills.count && fill[end].array == fill[first].array)
            end++;
        HPFI_PASS(add_array(all, fill + first, fill + end));
    }
    for (size_t c = 0; c < all->copies.count; c++)
        if (!copy_at(all, c)->absorbed)
            HPFI_PASS(list_copy(all, copy_at(all, c)));
    for (int stage = 0; stage < STAGES; stage++)
        HPFI_PASS(hpfi_launch_seal(all->device, &all->stage[stage]));
    HPFI_PASS(HPFI_ALLOC(all->values, value_bytes(all)));
    return hpfi_device_alloc(all->device, value_bytes(all), false, &all->placed);
}

static bool aim(const void *owner, hpfi_copy_args *task)
{
    const boundary_copy *copy = owner;
    hpfi_cells source = copy->cells;

    for (int d = 0; d < copy->array->map->ndims; d++)
        source.span[d].first += copy->to_source[d];
    task->at[0] = hpfi_cells_address(copy->array, &copy->cells);
    task->at[1] = copy->constant_at < 0 ? hpfi_cells_address(copy->array, &source)
                                        : copy->all->placed.memory + copy->constant_at;
    task->negates = copy->negate;
    return false;
}

/* A rule's value and an array's address may change while the fills stay the same. */
static hpf_status follow_changes(hpfi_device_fills *all)
{
    const constant *known = all->constants.items;
    bool changed = all->rebinds < 0;
    int64_t rebinds = 0;

    for (size_t c = 0; c < all->constants.count; c++) {
        changed |= memcmp(all->values + known[c].at, known[c].value, known[c].size) != 0;
        memcpy(all->values + known[c].at, known[c].value, known[c].size);
    }
    if (changed)
        HPFI_PASS(
            hpfi_device_upload(all->device, all->placed.memory, all->values, all->placed.bytes));
    for (size_t c = 0; c < all->copies.count; c++)
        rebinds += copy_at(all, c)->array->rebinds;
    for (int stage = 0; rebinds != all->rebinds && stage < STAGES; stage++)
        HPFI_PASS(hpfi_launch_aim(all->device, &all->stage[stage], aim));
    all->rebinds = rebinds;
    return HPF_SUCCESS;
}

hpf_status hpfi_device_fills_run(hpfi_device_fills *all, hpf_index step)
{
    const hpfi_fill *fill = all->fills.items;

    HPFI_SPEND(fill->array->group, HPFI_TIME_COPYING);
    HPFI_PASS(follow_changes(all));
    for (int stage = 0; stage < STAGES; stage++) {
        HPFI_PASS(hpfi_launch_run(all->device, &all->stage[stage], false));
        for (size_t i = 0; i < all->fills.count; i++)
            if (fill[i].layer.kind == HPFI_LAYER_COMPUTED && 1 + fill[i].dim == stage)
                hpfi_fill_run(&fill[i], &fill[i].cells, step, 0);
    }
    return HPF_SUCCESS;
}

void hpfi_device_fills_destroy(hpfi_device_fills **all)
{
    hpfi_device_fills *gone = *all;

    if (!gone)
        return;
    for (int stage = 0; stage < STAGES; stage++)
        hpfi_launch_free(gone->device, &gone->stage[stage]);
    hpfi_device_free(gone->device, &gone->placed);
    hpfi_vector_free(&gone->fills);
    hpfi_vector_free(&gone->copies);
    hpfi_vector_free(&gone->constants);
    free(gone->values);
    free(gone);
    *all = NULL;
}

/* Noting changes that one rank alone may see, and telling the others. */
#include "array/tracking.h"

#include "array/layout.h"
#include "array/region.h"
#include "comm/collective.h"

#include <string.h>

#define FOR_ARRAYS(other, group)                                                                   \
    for (hpf_array *other = HPFI_MEMBER((group)->arrays.next, hpf_array, tracking.link);           \
         &other->tracking.link != &(group)->arrays;                                                \
         other = HPFI_MEMBER(other->tracking.link.next, hpf_array, tracking.link))

void hpfi_tracking_start(hpf_array *array)
{
    if (!array->group->arrays.next)
        hpfi_list_init(&array->group->arrays);
    hpfi_list_push_front(&array->group->arrays, &array->tracking.link);
}

void hpfi_tracking_reset(hpf_array *array)
{
    hpfi_tracking *tracking = &array->tracking;

    free(tracking->snapshot);
    tracking->snapshot = NULL;
    tracking->distrusted = tracking->changed = tracking->aliased = false;
    atomic_store_explicit(&tracking->address, HPFI_ADDRESS_KEPT, memory_order_relaxed);
}

void hpfi_tracking_stop(hpf_array *array)
{
    hpfi_tracking_reset(array);
    hpfi_list_remove(&array->tracking.link);
}

/* The array whose storage a borrowed one or a view has; any other is its own. */
static hpf_array *first_lender(const hpf_array *array)
{
    array = hpfi_storage_owner(array);
    while (array->lender)
        array = array->lender;
    return (hpf_array *)array;
}

/* The state is kept in the first lender, where it outlasts the loan. */
static hpfi_address_state address_state(const hpf_array *array)
{
    return (hpfi_address_state)atomic_load_explicit(&first_lender(array)->tracking.address,
                                                    memory_order_relaxed);
}

static void set_address_state(const hpf_array *array, hpfi_address_state state)
{
    atomic_store_explicit(&first_lender(array)->tracking.address, (int)state, memory_order_relaxed);
}

bool hpfi_array_address_is_held(const hpf_array *array)
{
    return address_state(array) == HPFI_ADDRESS_HELD;
}

void hpfi_array_address_leaves(const hpf_array *array)
{
    /* Reading first keeps the cache line shared among threads that take many addresses. */
    if (!hpfi_array_address_is_held(array))
        set_address_state(array, HPFI_ADDRESS_HELD);
}

void hpfi_array_give_up_addresses(hpf_array *array)
{
    if (hpfi_array_address_is_held(array))
        set_address_state(array, HPFI_ADDRESS_GIVEN_UP);
}

/* Any two cells of the array are a multiple of this many bytes apart. */
static hpf_index spacing(const hpf_array *array, hpf_index period)
{
    for (int d = 0; d < array->view.ndims; d++)
        if (hpfi_stored_extent(&array->view, d) > 1)
            period =
                hpfi_gcd(period, hpfi_abs(array->view.stride[d]) * (hpf_index)array->element.size);
    return period;
}

bool hpfi_arrays_overlap(const hpf_array *x, const hpf_array *y)
{
    if (!x->wrapped && !y->wrapped)
        return false;
    const hpfi_footprint of_x = hpfi_array_footprint(x), of_y = hpfi_array_footprint(y);
    if (of_x.begin >= of_y.end || of_y.begin >= of_x.end)
        return false;
    /* Members of one array of structs interleave without touching. */
    const hpf_index period = spacing(x, spacing(y, 0));
    if (period == 0)
        return true;
    const hpf_index gap = hpfi_modulo((hpf_index)of_y.begin - (hpf_index)of_x.begin, period);
    return gap < (hpf_index)x->element.size || gap + (hpf_index)y->element.size > period;
}

void hpfi_array_placed(hpf_array *array)
{
    array->tracking.changed = true;
    array->tracking.aliased = false;
    if (!array->group->arrays_may_alias)
        return;
    FOR_ARRAYS(other, array->group)
    if (other != array && hpfi_arrays_overlap(array, other))
        array->tracking.aliased = other->tracking.aliased = true;
}

void hpfi_array_wrapped(hpf_array *array)
{
    array->group->arrays_may_alias = true;
    hpfi_array_placed(array);
    if (array->lender) {
        array->tracking.promised = array->lender->tracking.promised;
    } else {
        hpfi_array_address_leaves(array);
        array->tracking.distrusted = true;
    }
}

static void change_overlapping(hpf_array *array)
{
    array->tracking.aliased = false;
    FOR_ARRAYS(other, array->group)
    {
        if (other == array || !hpfi_arrays_overlap(array, other))
            continue;
        array->tracking.aliased = true;
        for (hpf_array *loan = first_lender(other); loan; loan = loan->borrower)
            loan->tracking.changed = true;
    }
}

void hpfi_array_change_aliases(hpf_array *array)
{
    for (hpf_array *loan = first_lender(array); loan; loan = loan->borrower) {
        loan->tracking.changed |= loan != array;
        if (loan->tracking.aliased)
            change_overlapping(loan);
    }
}

bool hpfi_array_is_trusted(const hpf_array *array)
{
    return hpfi_storage_owner(array)->tracking.promised && !array->group->arrays_may_alias;
}

hpf_status hpfi_array_promise(hpf_array *array)
{
    HPFI_PASS(hpfi_agree_on(array->group, HPF_SUCCESS, (uint64_t)array->serial, "arrays"));
    array = hpfi_storage_owner(array);
    if (array->tracking.promised)
        return HPF_SUCCESS;
    /* The promise says nothing of the stores before it. */
    hpfi_array_suspect(array);
    free(array->tracking.snapshot);
    array->tracking.snapshot = NULL;
    array->tracking.promised = true;
    array->tracking.distrusted = false;
    return HPF_SUCCESS;
}

hpf_status hpfi_array_mark(hpf_array *array)
{
    array = hpfi_storage_owner(array);
    if (address_state(array) == HPFI_ADDRESS_KEPT)
        set_address_state(array, HPFI_ADDRESS_GIVEN_UP); /* it came from a kernel's box */
    if (hpfi_array_is_trusted(array)) {
        HPFI_PASS(hpfi_agree_if_checking(array->group, HPF_SUCCESS, (uint64_t)array->serial));
        hpfi_array_written(array);
    } else {
        array->tracking.changed = true;
        hpfi_array_change_aliases(array);
    }
    return HPF_SUCCESS;
}

/* What a rank tells of an array. */
enum { CHANGED = 1, UNPROMISED_ADDRESS = 2 };

static unsigned char news_of(const hpf_array *array)
{
    array = hpfi_storage_owner(array);
    const bool open = !array->tracking.promised && address_state(array) != HPFI_ADDRESS_KEPT;
    return (unsigned char)((array->tracking.changed ? CHANGED : 0) |
                           (open ? UNPROMISED_ADDRESS : 0));
}

static void merge_news(void *earlier, const void *later, const void *count)
{
    for (size_t i = 0; i < *(const size_t *)count; i++)
        ((unsigned char *)earlier)[i] |= ((const unsigned char *)later)[i];
}

static hpf_status share_news(hpfi_group *group, size_t count, hpf_array *const arrays[])
{
    enum { BATCH = 64 };

    for (size_t start = 0; start < count; start += BATCH) {
        const size_t batch = count - start < BATCH ? count - start : BATCH;
        hpf_array *const *array = arrays + start;
        unsigned char news[BATCH];
        for (size_t i = 0; i < batch; i++)
            news[i] = array[i] ? news_of(array[i]) : 0;
        HPFI_PASS(hpfi_allreduce(group, news, batch, merge_news, &batch));
        for (size_t i = 0; i < batch; i++) {
            if (news[i] & CHANGED)
                hpfi_array_suspect(array[i]);
            if (news[i] & UNPROMISED_ADDRESS)
                hpfi_storage_owner(array[i])->tracking.distrusted = true;
        }
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_arrays_confirm_shadows(size_t count, hpf_array *const arrays[])
{
    HPFI_PASS(share_news(arrays[0]->group, count, arrays));
    for (size_t i = 0; i < count; i++) {
        if (arrays[i]->tracking.distrusted && !hpfi_fresh_is_certain(arrays[i]))
            hpfi_fresh_doubt(arrays[i]);
        arrays[i]->fresh.call = arrays[i]->group->loop_calls;
    }
    return HPF_SUCCESS;
}

typedef struct {
    char *next; /* in the snapshot */
    size_t size;
    bool differs;
} comparison;

static void compare_and_copy(comparison *c, const char *cells, size_t bytes)
{
    c->differs = c->differs || memcmp(c->next, cells, bytes) != 0;
    if (c->differs)
        memcpy(c->next, cells, bytes);
    c->next += bytes;
}

static void compare_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    comparison *c = argument;

    if (step == (ptrdiff_t)c->size)
        compare_and_copy(c, row, (size_t)count * c->size);
    else
        for (hpf_index i = 0; i < count; i++)
            compare_and_copy(c, row + i * step, c->size);
}

/* Compare the owned elements with the snapshot, and bring that up to date. Elements that cannot be
 * compared, on a GPU or for lack of memory, count as changed. */
static bool differs_from_snapshot(hpf_array *array)
{
    const hpfi_cells owned = hpfi_owned_cells(array->map, array->group->rank);
    const size_t elements = (size_t)hpfi_cells_volume(&owned, array->map->ndims);
    comparison c = {.size = array->element.size, .differs = !array->tracking.snapshot};

    if (elements == 0)
        return false;
    if (!array->tracking.snapshot && !hpfi_array_on_device(array))
        array->tracking.snapshot = malloc(elements * c.size);
    c.next = array->tracking.snapshot;
    if (c.next)
        hpfi_for_each_row(array, &owned, compare_row, &c);
    return c.differs;
}

hpf_status hpfi_arrays_verify(size_t count, const hpf_array *const arrays[])
{
    /* Their bookkeeping changes, but never their elements. */
    hpf_array *const *array = (hpf_array *const *)arrays;
    hpfi_group *group = NULL;

    for (size_t i = 0; i < count; i++) {
        if (!array[i] || hpfi_array_is_trusted(array[i]))
            continue;
        group = array[i]->group;
        hpf_array *owner = hpfi_storage_owner(array[i]);
        if (news_of(owner) & UNPROMISED_ADDRESS)
            owner->tracking.changed |= differs_from_snapshot(owner);
    }
    return group ? share_news(group, count, array) : HPF_SUCCESS;
}

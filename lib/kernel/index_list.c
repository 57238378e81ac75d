/* Copies and sums through lists of single elements, kept in batches of narrow indices. */
#include "kernel/index_list.h"

#include "base/arith.h"
#include "base/memory.h"
#include "kernel/line.h"
#include "kernel/prefetch.h"

#include <string.h>

enum {
    TRIPS = 1024,
    /* A list that mostly continues its runs is copied faster by rows. */
    SHORT_RUN = 8,
    GROUP = 8,
    /* In bytes. The hardware's prefetcher does not keep up with several streams at this pace. */
    AHEAD = 4096
};

#define INLINE static inline __attribute__((always_inline))

typedef uint32_t wrapping_32 __attribute__((aligned(1), may_alias));
typedef uint64_t wrapping_64 __attribute__((aligned(1), may_alias));

typedef enum { CONSECUTIVE, NEAR, FAR, FORMS } side_form;

/* Trip i is at `base` plus i, or plus the list's entry i, in elements. */
typedef struct {
    hpf_index base;
    const void *list; /* of uint16_t if NEAR, and of uint32_t if FAR */
    side_form form;
} batch_side;

typedef struct {
    batch_side to, from;
    int trips;
} batch;

typedef enum { MOVE_4, MOVE_8, MOVE_16, ADD_INT32, ADD_INT64, ADD_FLOAT, ADD_DOUBLE, NONE } action;

struct hpfi_index_list {
    action action;
    hpf_index count;
    batch *batch;
    char *lists;
};

INLINE ptrdiff_t size_for(action what)
{
    return what == MOVE_16 ? 16 : what == MOVE_4 || what == ADD_INT32 || what == ADD_FLOAT ? 4 : 8;
}

INLINE void act(action what, char *to, const char *from)
{
    if (what == ADD_INT32)
        *(wrapping_32 *)to += *(const wrapping_32 *)from;
    else if (what == ADD_INT64)
        *(wrapping_64 *)to += *(const wrapping_64 *)from;
    else if (what == ADD_FLOAT)
        *(hpfi_any_FLOAT *)to += *(const hpfi_any_FLOAT *)from;
    else if (what == ADD_DOUBLE)
        *(hpfi_any_DOUBLE *)to += *(const hpfi_any_DOUBLE *)from;
    else
        memcpy(to, from, (size_t)size_for(what));
}

INLINE ptrdiff_t entry(side_form form, const void *list, ptrdiff_t i)
{
    return form == CONSECUTIVE ? i
           : form == NEAR      ? ((const uint16_t *)list)[i]
                               : (ptrdiff_t)((const uint32_t *)list)[i];
}

INLINE void fetch_ahead(side_form form, const char *data, const void *list, ptrdiff_t i,
                        ptrdiff_t size)
{
    if (form != FAR)
        hpfi_prefetch(data + entry(form, list, i) * size, AHEAD);
    if (form != CONSECUTIVE)
        hpfi_prefetch((const char *)list + i * (form == NEAR ? 2 : 4), AHEAD);
}

INLINE void run_as(action what, side_form to_form, side_form from_form, const batch *one, char *to,
                   const char *from)
{
    const ptrdiff_t size = size_for(what), trips = one->trips;
    const void *to_list = one->to.list, *from_list = one->from.list;
    ptrdiff_t i = 0;

    to += one->to.base * size;
    from += one->from.base * size;
    for (; i + GROUP <= trips; i += GROUP) {
        fetch_ahead(to_form, to, to_list, i, size);
        fetch_ahead(from_form, from, from_list, i, size);
#pragma GCC unroll 8
        for (int k = 0; k < GROUP; k++)
            act(what, to + entry(to_form, to_list, i + k) * size,
                from + entry(from_form, from_list, i + k) * size);
    }
    for (; i < trips; i++)
        act(what, to + entry(to_form, to_list, i) * size,
            from + entry(from_form, from_list, i) * size);
}

INLINE void run_to(action what, side_form to_form, const batch *one, char *to, const char *from)
{
    if (one->from.form == CONSECUTIVE)
        run_as(what, to_form, CONSECUTIVE, one, to, from);
    else if (one->from.form == NEAR)
        run_as(what, to_form, NEAR, one, to, from);
    else
        run_as(what, to_form, FAR, one, to, from);
}

typedef void batch_fn(const batch *one, char *to, const char *from);

#define ACTIONS(X)                                                                                 \
    X(MOVE_4) X(MOVE_8) X(MOVE_16) X(ADD_INT32) X(ADD_INT64) X(ADD_FLOAT) X(ADD_DOUBLE)
#define DEFINE_KERNEL(what)                                                                        \
    static void run_##what(const batch *one, char *to, const char *from)                           \
    {                                                                                              \
        if (one->to.form == CONSECUTIVE)                                                           \
            run_to(what, CONSECUTIVE, one, to, from);                                              \
        else if (one->to.form == NEAR)                                                             \
            run_to(what, NEAR, one, to, from);                                                     \
        else                                                                                       \
            run_to(what, FAR, one, to, from);                                                      \
    }
ACTIONS(DEFINE_KERNEL)

#define KERNEL_ENTRY(what) [what] = run_##what,
static batch_fn *const kernels[] = {ACTIONS(KERNEL_ENTRY)};

void hpfi_index_list_run(const hpfi_index_list *batches, char *to, const char *from, int part,
                         int parts)
{
    const hpf_index end = hpfi_share_start(batches->count, part + 1, parts);

    for (hpf_index b = hpfi_share_start(batches->count, part, parts); b < end; b++)
        kernels[batches->action](&batches->batch[b], to, from);
}

static action action_for(const hpfi_copy_shape *shape)
{
    const hpf_type type = shape->to.type;
    const size_t size = shape->to.size;

    if (type != shape->from.type)
        return NONE;
    if (shape->op == HPF_COPY)
        return size == 4 ? MOVE_4 : size == 8 ? MOVE_8 : size == 16 ? MOVE_16 : NONE;
    if (shape->op != HPF_SUM)
        return NONE;
    if (hpfi_type_is_real(type))
        return size == 4 ? ADD_FLOAT : ADD_DOUBLE;
    return type == HPF_INT32 ? ADD_INT32 : type == HPF_INT64 ? ADD_INT64 : NONE;
}

static bool counts_elements(const hpfi_copy_side *side, size_t size)
{
    return (side->starts ? side->unit : side->step) == (ptrdiff_t)size;
}

/* The form is FORMS if none fits. `joins` grows by the trips that follow the one before. */
static batch_side survey(const hpf_index *starts, hpf_index first, int trips, hpf_index *joins)
{
    if (!starts) {
        *joins += trips - 1;
        return (batch_side){.base = first, .form = CONSECUTIVE};
    }

    const hpf_index *at = starts + first;
    hpf_index lo = at[0], hi = at[0], joined = 0;
    for (int i = 1; i < trips; i++) {
        lo = hpfi_min(lo, at[i]);
        hi = hpfi_max(hi, at[i]);
        joined += at[i] == at[i - 1] + 1;
    }
    *joins += joined;
    return (batch_side){.base = lo,
                        .form = joined == trips - 1     ? CONSECUTIVE
                                : hi - lo <= UINT16_MAX ? NEAR
                                : hi - lo <= UINT32_MAX ? FAR
                                                        : FORMS};
}

static size_t list_bytes(const batch_side *side)
{
    return (size_t)TRIPS * (side->form == NEAR ? 2 : side->form == FAR ? 4 : 0);
}

/* Write the side's list at `*next`, and move that on. */
static void write_list(batch_side *side, const hpf_index *starts, hpf_index first, int trips,
                       char **next)
{
    void *list = *next;

    side->list = list;
    *next += list_bytes(side);
    for (int i = 0; side->form == NEAR && i < trips; i++)
        ((uint16_t *)list)[i] = (uint16_t)(starts[first + i] - side->base);
    for (int i = 0; side->form == FAR && i < trips; i++)
        ((uint32_t *)list)[i] = (uint32_t)(starts[first + i] - side->base);
}

/* Leaves `lists` NULL if batches do not suit the loop. */
static hpf_status fill(hpfi_index_list *made, const hpfi_copy_loop *loop)
{
    hpf_index to_joins = 0, from_joins = 0;
    size_t bytes = 0;

    HPFI_PASS(HPFI_ALLOC(made->batch, made->count));
    for (hpf_index b = 0; b < made->count; b++) {
        batch *one = &made->batch[b];
        one->trips = (int)hpfi_min(TRIPS, loop->count - b * TRIPS);
        one->to = survey(loop->to.starts, b * TRIPS, one->trips, &to_joins);
        one->from = survey(loop->from.starts, b * TRIPS, one->trips, &from_joins);
        if (one->to.form == FORMS || one->from.form == FORMS)
            return HPF_SUCCESS;
        bytes += list_bytes(&one->to) + list_bytes(&one->from);
    }
    if (loop->count - hpfi_min(to_joins, from_joins) <= loop->count / SHORT_RUN)
        return HPF_SUCCESS;

    char *next = made->lists = hpfi_buffer_alloc(bytes);
    for (hpf_index b = 0; next && b < made->count; b++) {
        batch *one = &made->batch[b];
        write_list(&one->to, loop->to.starts, b * TRIPS, one->trips, &next);
        write_list(&one->from, loop->from.starts, b * TRIPS, one->trips, &next);
    }
    return next ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

hpf_status hpfi_index_list_create(const hpfi_copy_shape *shape, hpfi_index_list **batches)
{
    const hpfi_copy_loop *loop = shape->loop;
    hpfi_index_list *made = NULL;

    *batches = NULL;
    if (shape->loops != 1 || loop->runs < TRIPS || loop->lengths || action_for(shape) == NONE ||
        !counts_elements(&loop->to, shape->to.size) ||
        !counts_elements(&loop->from, shape->to.size))
        return HPF_SUCCESS;
    HPFI_PASS(HPFI_ALLOC(made, 1));
    *made =
        (hpfi_index_list){.action = action_for(shape), .count = hpfi_ceil_div(loop->count, TRIPS)};

    const hpf_status status = fill(made, loop);
    if (made->lists)
        *batches = made;
    else
        hpfi_index_list_destroy(made);
    return status;
}

void hpfi_index_list_destroy(hpfi_index_list *batches)
{
    if (!batches)
        return;
    free(batches->batch);
    free(batches->lists);
    free(batches);
}

/* Choosing a copy's kernel, and running it on threads. */
#include "kernel/copy.h"

#include "base/arith.h"
#include "base/threads.h"
#include "kernel/index_list.h"
#include "kernel/plane.h"

#include <omp.h>

enum {
    STREAM_BYTES = 4 << 20,
    LONE_CELL_WEIGHT = 2 * HPFI_CACHE_LINE,
    PREFETCH_BYTES = 16 << 10,
    LONGEST_PREFETCH = 2048,
    /* The side of the tiles in which a crossed nest without a kernel of its own is run. */
    TILE = 32
};

struct hpfi_copy {
    hpfi_plane_fn *plane;
    void (*pairs)(const hpfi_copy_loops *nest, char *to, const char *from);
    hpf_index bytes;   /* of the target; 0 if there is nothing to do */
    hpf_index weight;  /* the bytes of a plain copy that takes as long */
    hpf_index threads; /* the most that it has work for */
    bool tiled, in_order, contiguous;
    hpfi_action action;
    hpfi_copy_loops nest;
    hpfi_vector tables;       /* void *, each to be freed */
    hpfi_index_list *batches; /* NULL, or instead of the nest */
};

/* The kernel of a crossed nest takes evenly spaced trips. */
static void run_crossed(const hpfi_copy *copy, const hpfi_copy_loops *nest, hpf_index count,
                        char *to, const char *from, hpf_index rows)
{
    const hpfi_copy_loops_loop *outer = &nest->loop[1];
    const hpf_index side = copy->tiled ? TILE : hpfi_max(count, rows);
    hpfi_copy_loops_loop inner = {.to = nest->loop[0].to, .from = nest->loop[0].from};

    for (hpf_index top = 0; top < rows; top += side)
        for (hpf_index left = 0; left < count; left += side) {
            inner.count = hpfi_min(side, count - left);
            copy->plane(
                &copy->action, nest, &inner, to + top * outer->to.step + left * inner.to.step,
                from + top * outer->from.step + left * inner.from.step, hpfi_min(side, rows - top));
        }
}

static inline void run_plane(const hpfi_copy *copy, const hpfi_copy_loops *nest, char *to,
                             const char *from, hpf_index rows)
{
    const hpfi_copy_loops_loop *inner = &nest->loop[0];

    if (!nest->crossed)
        copy->plane(&copy->action, nest, inner, to, from, rows);
    else if (inner->kind == HPFI_LOOP_EVEN)
        run_crossed(copy, nest, inner->count, to, from, rows);
    else
        for (const hpfi_copy_loops_run *run = inner->run; run < inner->run + inner->count; run++)
            run_crossed(copy, nest, run->length, to + run->to, from + run->from, rows);
}

static void run_level(const hpfi_copy *copy, const hpfi_copy_loops *nest, int level, char *to,
                      const char *from);

static inline void run_trips(const hpfi_copy *copy, const hpfi_copy_loops *nest, int level,
                             char *to, const char *from, hpf_index trips)
{
    const hpfi_copy_loops_loop *loop = &nest->loop[level];

    if (level == 1)
        run_plane(copy, nest, to, from, trips);
    else
        for (hpf_index i = 0; i < trips; i++)
            run_level(copy, nest, level - 1, to + i * loop->to.step, from + i * loop->from.step);
}

static void run_level(const hpfi_copy *copy, const hpfi_copy_loops *nest, int level, char *to,
                      const char *from)
{
    const hpfi_copy_loops_loop *loop = &nest->loop[level];

    if (loop->kind == HPFI_LOOP_EVEN)
        run_trips(copy, nest, level, to, from, loop->count);
    else if (loop->kind == HPFI_LOOP_RUNS)
        for (const hpfi_copy_loops_run *run = loop->run; run < loop->run + loop->count; run++)
            run_trips(copy, nest, level, to + run->to, from + run->from, run->length);
    else
        for (hpf_index i = 0; i < loop->count; i++)
            run_trips(copy, nest, level, to + hpfi_trip_offset(loop->to, i),
                      from + hpfi_trip_offset(loop->from, i), 1);
}

static inline void run_nest(const hpfi_copy *copy, const hpfi_copy_loops *nest, char *to,
                            const char *from)
{
    to += nest->to_offset;
    from += nest->from_offset;
    if (copy->pairs && nest->loop[0].count == 2)
        copy->pairs(nest, to, from);
    else if (nest->loops == 2 && nest->loop[1].kind == HPFI_LOOP_EVEN)
        run_plane(copy, nest, to, from, nest->loop[1].count);
    else
        run_level(copy, nest, nest->loops - 1, to, from);
#ifdef __x86_64__
    /* A release does not order streaming stores. */
    if (copy->action.streams)
        __builtin_ia32_sfence();
#endif
}

static void run_threaded(const hpfi_copy *copy, const hpfi_copy_loops *nest, hpf_index most,
                         char *to, const char *from)
{
    const int threads = omp_in_parallel() ? 1 : (int)hpfi_min(most, hpfi_threads());

    if (threads <= 1) {
        run_nest(copy, nest, to, from);
        return;
    }
    /* A smaller team than the last would make libgomp end threads and start them again. */
#pragma omp parallel num_threads(hpfi_threads())
    {
        const int part = omp_get_thread_num(),
                  parts = (int)hpfi_min(threads, omp_get_num_threads());
        hpfi_copy_loops share;
        if (part < parts && hpfi_copy_loops_share(nest, part, parts, &share))
            run_nest(copy, &share, to, from);
    }
}

static void run_batches(const hpfi_copy *copy, char *to, const char *from)
{
    if (copy->threads <= 1 || omp_in_parallel()) {
        hpfi_index_list_run(copy->batches, to, from, 0, 1);
        return;
    }
#pragma omp parallel num_threads(hpfi_threads())
    hpfi_index_list_run(copy->batches, to, from, omp_get_thread_num(), omp_get_num_threads());
}

void hpfi_copy_run(const hpfi_copy *copy, void *to, const void *from)
{
    if (copy->batches)
        run_batches(copy, to, from);
    else if (copy->threads > 1)
        run_threaded(copy, &copy->nest, copy->threads, to, from);
    else if (copy->bytes > 0)
        run_nest(copy, &copy->nest, to, from);
}

void hpfi_copy_run_part(const hpfi_copy *copy, void *to, const void *from, int part, int parts)
{
    hpfi_copy_loops share;

    if (parts == 1 || copy->in_order || copy->bytes == 0) {
        if (part == 0)
            hpfi_copy_run(copy, to, from);
    } else if (copy->batches) {
        hpfi_index_list_run(copy->batches, to, from, part, parts);
    } else if (hpfi_copy_loops_share(&copy->nest, part, parts, &share)) {
        run_threaded(copy, &share, copy->threads / parts, to, from);
    }
}

void hpfi_copy_set_thread_bytes(hpfi_copy *copy, hpf_index bytes)
{
    copy->threads = copy->in_order ? 1 : copy->weight / bytes;
}

hpf_index hpfi_copy_bytes(const hpfi_copy *copy)
{
    return copy->bytes;
}

bool hpfi_copy_is_contiguous(const hpfi_copy *copy)
{
    return copy->contiguous;
}

bool hpfi_copy_reads_sparsely(const hpfi_copy *copy)
{
    const hpfi_copy_loops *nest = &copy->nest;

    return copy->bytes > 0 && !copy->in_order && !nest->crossed && nest->cell < HPFI_CACHE_LINE &&
           (nest->loop[0].from.list || hpfi_abs(nest->loop[0].from.step) > nest->cell);
}

/* A large halo face: short rows that lie apart, whose lines are mostly in another core's cache. */
static bool gains_from_prefetch(const hpfi_copy *copy)
{
    const hpfi_copy_loops_loop *inner = &copy->nest.loop[0];
    const ptrdiff_t cell = copy->nest.cell;

    return inner->count * copy->nest.loop[1].count * cell >= PREFETCH_BYTES &&
           hpfi_max(hpfi_abs(inner->to.step), hpfi_abs(inner->from.step)) >= HPFI_CACHE_LINE &&
           cell <= (copy->action.streams ? HPFI_CACHE_LINE / 2 : LONGEST_PREFETCH);
}

/* Each has a cache line to itself, as across the rows of a halo. */
static bool has_lone_cells(const hpfi_copy_loops *nest)
{
    const hpfi_copy_loops_loop *inner = &nest->loop[0];

    return !nest->crossed && inner->kind == HPFI_LOOP_EVEN && nest->cell < HPFI_CACHE_LINE &&
           hpfi_max(hpfi_abs(inner->to.step), hpfi_abs(inner->from.step)) >= HPFI_CACHE_LINE;
}

static bool is_row_ends(const hpfi_copy_loops *nest)
{
    for (int level = 0; level < nest->loops; level++)
        if (nest->loop[level].kind != HPFI_LOOP_EVEN)
            return false;
    return nest->loops <= 3 && nest->loop[0].count == 2 &&
           (nest->cell == 4 || nest->cell == 8 || (nest->cell >= 16 && nest->cell <= 32));
}

static void choose_move(hpfi_copy *copy, const hpfi_kernels *kernels)
{
    const hpfi_copy_loops *nest = &copy->nest;
    const hpfi_copy_loops_loop *inner = &nest->loop[0], *outer = &nest->loop[1];
    const ptrdiff_t cell = nest->cell;
    const bool even = inner->kind == HPFI_LOOP_EVEN;
    const bool in_vectors = inner->to.step == cell && cell <= 16 && (cell & (cell - 1)) == 0;

    if (nest->crossed && in_vectors && cell >= 4 && outer->from.step == cell) {
        copy->plane = kernels->transpose;
        copy->tiled = false;
    } else if (even && in_vectors && inner->from.step == 0 &&
               inner->count * cell >= 2 * HPFI_CACHE_LINE) {
        copy->plane = kernels->fill;
    } else if (nest->crossed) {
        copy->plane = kernels->move[HPFI_LOOP_EVEN];
    } else if (even && gains_from_prefetch(copy)) {
        copy->plane = kernels->move_ahead;
    } else {
        copy->plane = (copy->action.streams ? kernels->stream : kernels->move)[inner->kind];
    }
    copy->pairs = is_row_ends(nest) ? kernels->move_pairs : NULL;
    copy->contiguous = even && inner->to.step == cell && inner->from.step == cell &&
                       inner->count * cell == copy->bytes && nest->to_offset == 0 &&
                       nest->from_offset == 0;
}

static void choose_arithmetic(hpfi_copy *copy, const hpfi_copy_shape *shape,
                              const hpfi_kernels *kernels)
{
    const hpf_type type = shape->to.type;
    hpfi_action *action = &copy->action;

    copy->plane = hpfi_apply_plane;
    if (type != shape->from.type)
        action->convert = hpfi_line_converter(type, shape->from.type);
    if (shape->op == HPF_COPY)
        return;
    action->combine = hpfi_line_combiner(shape->op, type);
    action->combine_list = hpfi_list_combiner(shape->op, type);
    if (shape->op == HPF_SUM && (type == HPF_FLOAT || type == HPF_DOUBLE) && !action->convert &&
        copy->nest.loop[0].kind == HPFI_LOOP_EVEN)
        copy->plane = type == HPF_FLOAT ? kernels->add_floats : kernels->add_doubles;
}

hpf_status hpfi_copy_create_tuned(const hpfi_copy_shape *shape, const hpfi_copy_tuning *tuning,
                                  hpfi_copy **copy)
{
    hpfi_copy *made = NULL;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(made, 1));
    made->bytes = (hpf_index)shape->to.size;
    for (int level = 0; level < shape->loops; level++)
        made->bytes *= hpfi_max(0, shape->loop[level].count);
    if (made->bytes == 0)
        goto done;
    made->in_order = shape->repeats_targets;
    made->weight = made->bytes;
    HPFI_TRY(hpfi_index_list_create(shape, &made->batches));
    if (made->batches)
        goto done;
    HPFI_TRY(hpfi_copy_loops_make(shape, &made->nest, &made->tables));
    made->tiled = made->nest.crossed;
    if (has_lone_cells(&made->nest))
        made->weight = made->bytes / made->nest.cell * LONE_CELL_WEIGHT;
    if (hpfi_shape_is_plain(shape)) {
        made->action.streams = !made->in_order && made->bytes >= tuning->stream_bytes;
        choose_move(made, tuning->kernels);
    } else {
        choose_arithmetic(made, shape, tuning->kernels);
    }
done:
    if (status != HPF_SUCCESS)
        hpfi_copy_destroy(&made);
    else
        hpfi_copy_set_thread_bytes(made, tuning->thread_bytes);
    *copy = made;
    return status;
}

hpf_status hpfi_copy_create(const hpfi_copy_shape *shape, hpfi_copy **copy)
{
    const hpfi_copy_tuning tuning = {hpfi_kernels_up_to(HPFI_CACHE_LINE), STREAM_BYTES,
                                     HPFI_THREAD_BYTES};
    return hpfi_copy_create_tuned(shape, &tuning, copy);
}

void hpfi_copy_destroy(hpfi_copy **copy)
{
    if (!*copy)
        return;
    for (size_t i = 0; i < (*copy)->tables.count; i++)
        free(((void **)(*copy)->tables.items)[i]);
    hpfi_vector_free(&(*copy)->tables);
    hpfi_index_list_destroy((*copy)->batches);
    free(*copy);
    *copy = NULL;
}

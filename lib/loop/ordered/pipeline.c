/* Takes a rank through its blocks, one in each step. Thread 0 does all the communication: it
 * receives what a step reads before it lets any thread begin that step, and sends a step's cells
 * once all threads have finished it. */
#include "loop/ordered/pipeline.h"

#include "base/fatal.h"
#include "base/threads.h"
#include "comm/collective.h"
#include "loop/ordered/internal.h"

#include <omp.h>
#include <sched.h>
#include <string.h>

enum { BYTES_WORTH_THREADS = 16 << 10, SPINS = 1024 };

/* A number of steps. */
typedef struct {
    _Atomic hpf_index steps;
    char apart[HPFI_FLAG_SPACING - sizeof(hpf_index)];
} counter;

struct hpfi_pipeline {
    const hpfi_declaration *declaration;
    hpfi_group *group;
    hpfi_dependences dependences;
    hpfi_blocking blocking;
    hpfi_blocks blocks;
    hpf_index lag;     /* with interleaving: how many more blocks set out before one comes back */
    hpfi_vector links; /* hpfi_pipeline_link */
    hpfi_loop_scratch scratch;
    int64_t bytes;
    bool worth_threads;
    int threads;
    counter *finished; /* by each of those threads */
};

/* ---- Making one. */

/* Two blocks for each rank still to come, so that a message has a block's time to travel. A rank's
 * lag is never less than that of the ranks after it, which rules out a deadlock. */
static hpf_index choose_lag(const hpfi_pipeline *pipeline)
{
    const hpfi_map *home = pipeline->declaration->home;
    const hpfi_place place = hpfi_map_place(home, pipeline->group->rank);
    hpf_index later = 0;

    for (int d = 0; d < home->ndims; d++) {
        const signed char order = pipeline->declaration->order[d];
        if (order && pipeline->dependences.crossed >> d & 1)
            later +=
                order == HPF_ASCENDING ? home->dim[d].parts - 1 - place.part[d] : place.part[d];
    }
    return hpfi_max(hpfi_min(2 * later, pipeline->blocks.count - 1), 0);
}

static hpfi_pipeline_link *link_at(const hpfi_pipeline *pipeline, size_t i)
{
    return (hpfi_pipeline_link *)pipeline->links.items + i;
}

static hpf_status reserve_counters(hpfi_pipeline *pipeline, int threads)
{
    if (threads <= pipeline->threads)
        return HPF_SUCCESS;
    free(pipeline->finished);
    pipeline->threads = 0;
    HPFI_PASS(HPFI_ALLOC(pipeline->finished, threads));
    pipeline->threads = threads;
    return HPF_SUCCESS;
}

static hpf_status plan(hpfi_pipeline *pipeline, int threads)
{
    const hpfi_declaration *declaration = pipeline->declaration;
    hpfi_cells share, expanded;
    size_t widest = 1;

    HPFI_PASS(hpfi_dependences_find(declaration, &pipeline->dependences));
    HPFI_PASS(reserve_counters(pipeline, threads));
    pipeline->blocking = hpfi_blocking_choose(declaration, &pipeline->dependences, threads);
    hpfi_declaration_share(declaration, pipeline->group->rank, &share, &expanded);
    if (hpfi_cells_are_empty(&share, declaration->ndims))
        return HPF_SUCCESS;
    pipeline->blocks = hpfi_blocks_of(&pipeline->blocking, &share);
    pipeline->lag = choose_lag(pipeline);
    for (int u = 0; u < declaration->uses; u++)
        if (declaration->array[u]->element.size > widest)
            widest = declaration->array[u]->element.size;
    pipeline->worth_threads =
        pipeline->blocking.threading != HPFI_THREADS_NONE &&
        hpfi_cells_volume(&share, declaration->ndims) * (double)widest >= BYTES_WORTH_THREADS;
    HPFI_PASS(hpfi_links_find(declaration, &pipeline->dependences, &pipeline->blocking,
                              pipeline->group, &pipeline->links));
    HPFI_PASS(hpfi_loop_scratch_init(&pipeline->scratch, declaration, &pipeline->blocking,
                                     &pipeline->blocks, pipeline->lag + 1));
    for (int i = 0; i < pipeline->scratch.count; i++)
        pipeline->bytes +=
            (int64_t)pipeline->scratch.buffer[i].slot_bytes * pipeline->scratch.slots;
    for (size_t i = 0; i < pipeline->links.count; i++) {
        hpfi_stream *stream = &link_at(pipeline, i)->stream;
        stream->most_sends =
            (size_t)hpfi_min(2 * pipeline->blocks.count, (hpf_index)stream->bytes[HPFI_FROM]);
        pipeline->bytes += 2 * (int64_t)stream->bytes[HPFI_TO];
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_pipeline_create(const hpfi_declaration *declaration, hpfi_group *group,
                                hpfi_pipeline **pipeline)
{
    hpfi_pipeline *made = NULL;
    int64_t threads = hpfi_threads();
    hpf_status status;

    HPFI_TRY(hpfi_allreduce_max(group, &threads));
    if ((status = HPFI_ALLOC(made, 1)) == HPF_SUCCESS) {
        made->declaration = declaration;
        made->group = group;
        status = plan(made, (int)threads);
    }
    HPFI_TRY(hpfi_agree(group, status));
    HPFI_TRY(
        hpfi_streams_open(group, made->links.items, made->links.count, sizeof(hpfi_pipeline_link)));
    HPFI_TRY(hpfi_allreduce_max(group, &made->bytes));
done:
    if (status != HPF_SUCCESS)
        hpfi_pipeline_destroy(&made);
    *pipeline = made;
    return status;
}

void hpfi_pipeline_destroy(hpfi_pipeline **pipeline)
{
    hpfi_pipeline *gone = *pipeline;

    if (!gone)
        return;
    hpfi_links_free(&gone->links);
    hpfi_loop_scratch_free(&gone->scratch);
    hpfi_dependences_free(&gone->dependences);
    free(gone->finished);
    free(gone);
    *pipeline = NULL;
}

size_t hpfi_pipeline_bytes(const hpfi_pipeline *pipeline)
{
    return pipeline ? sizeof *pipeline + (size_t)pipeline->bytes : 0;
}

/* ---- Running it. */

typedef struct {
    counter released; /* by thread 0: the steps whose cells have come */
    hpfi_pipeline *pipeline;
    const hpfi_kernel_caller *caller;
    hpf_kernel back;
    const hpfi_totals *totals;
    hpf_index steps;
    /* Thread 0's own. After a failure it only lets the others finish. */
    hpf_index sent;
    hpf_status status;
    hpf_field field[HPF_MAX_USES];
} run;

static hpfi_block block_of_step(const hpfi_pipeline *pipeline, hpf_index n)
{
    const hpf_index count = pipeline->blocks.count;
    const hpf_index lag = pipeline->blocking.interleaved ? pipeline->lag : count;
    hpfi_direction direction = HPFI_FORWARD;
    hpf_index number = n;

    if (n >= 2 * count - lag) {
        direction = HPFI_BACK;
        number = n - count;
    } else if (n >= lag) {
        direction = (n - lag) % 2 ? HPFI_BACK : HPFI_FORWARD;
        number = (n - lag) / 2 + (direction == HPFI_FORWARD ? lag : 0);
    }
    return hpfi_block_at(&pipeline->blocking, &pipeline->blocks, direction, number);
}

static hpf_index steps_of(counter *done)
{
    return atomic_load_explicit(&done->steps, memory_order_acquire);
}

static void set_steps(counter *done, hpf_index steps)
{
    atomic_store_explicit(&done->steps, steps, memory_order_release);
}

static hpf_index finished_by_all(const hpfi_pipeline *pipeline, int threads)
{
    hpf_index least = steps_of(&pipeline->finished[0]);

    for (int thread = 1; thread < threads; thread++)
        least = hpfi_min(least, steps_of(&pipeline->finished[thread]));
    return least;
}

static void place_scratch(const hpfi_pipeline *pipeline, hpf_index block, hpf_field field[])
{
    hpfi_loop_scratch_place(&pipeline->scratch, pipeline->declaration, &pipeline->blocking,
                            &pipeline->blocks, block, field);
}

static hpf_status send_step(run *r, const hpfi_block *at)
{
    const hpfi_pipeline *pipeline = r->pipeline;

    for (size_t i = 0; i < pipeline->links.count; i++) {
        hpfi_pipeline_link *link = link_at(pipeline, i);
        const size_t bytes = hpfi_link_bytes(link, pipeline->declaration, HPFI_FROM, at);
        if (bytes == 0)
            continue;
        place_scratch(pipeline, at->number, r->field);
        HPFI_PASS(hpfi_link_copy(link, pipeline->declaration, HPFI_FROM, at, r->field,
                                 hpfi_stream_room(&link->stream)));
        HPFI_PASS(hpfi_stream_send(&link->stream, bytes));
    }
    return HPF_SUCCESS;
}

static void send_finished(run *r, int threads)
{
    if (r->pipeline->links.count == 0)
        return;
    for (const hpf_index end = finished_by_all(r->pipeline, threads);
         r->sent < end && r->status == HPF_SUCCESS; r->sent++) {
        const hpfi_block at = block_of_step(r->pipeline, r->sent);
        r->status = send_step(r, &at);
    }
}

/* A peer may need this rank's earlier blocks before it can send, so those go out meanwhile. */
static hpf_status await_message(run *r, int threads, hpfi_stream *stream, size_t bytes,
                                char **message)
{
    hpfi_group *group = r->pipeline->group;
    HPFI_SPEND(group, HPFI_TIME_WAITING);

    for (hpfi_wait wait = {0};; hpfi_idle(group, &wait)) {
        HPFI_PASS(hpfi_stream_poll(stream, &wait, bytes, message));
        if (*message)
            return HPF_SUCCESS;
        send_finished(r, threads);
        HPFI_PASS(r->status);
    }
}

/* The number of the peer's last block that a step reads from, or -1. */
static hpf_index last_block_read(const hpfi_pipeline *pipeline, const hpfi_pipeline_link *link,
                                 const hpfi_block *at)
{
    const hpfi_vector *flows = &pipeline->dependences.flows[at->direction];
    hpf_index last = -1;
    hpfi_cells read;

    for (size_t f = 0; link->faces[at->direction][HPFI_TO].count > 0 && f < flows->count; f++) {
        const hpfi_span *offsets = ((const hpfi_flow *)flows->items)[f].offsets.span;
        for (int d = 0; d < pipeline->blocking.ndims; d++)
            read.span[d] =
                hpfi_span_between(at->cells.span[d].first + offsets[d].first,
                                  hpfi_span_last(at->cells.span[d]) + hpfi_span_last(offsets[d]));
        last = hpfi_max(
            last, hpfi_last_block_in(&pipeline->blocking, &link->blocks, at->direction, &read));
    }
    return last;
}

/* No sooner than they are needed: until then the shadow may hold old values that are read. */
static hpf_status receive_for(run *r, int threads, const hpfi_block *at)
{
    const hpfi_pipeline *pipeline = r->pipeline;

    for (size_t i = 0; i < pipeline->links.count; i++) {
        hpfi_pipeline_link *link = link_at(pipeline, i);
        const hpf_index last = last_block_read(pipeline, link, at);
        for (hpf_index *next = &link->received[at->direction]; *next <= last; ++*next) {
            const hpfi_block block =
                hpfi_block_at(&pipeline->blocking, &link->blocks, at->direction, *next);
            const size_t bytes = hpfi_link_bytes(link, pipeline->declaration, HPFI_TO, &block);
            char *message = NULL;
            if (bytes == 0)
                continue;
            HPFI_PASS(await_message(r, threads, &link->stream, bytes, &message));
            place_scratch(pipeline, at->number, r->field);
            HPFI_PASS(
                hpfi_link_copy(link, pipeline->declaration, HPFI_TO, &block, r->field, message));
        }
    }
    return HPF_SUCCESS;
}

static void await_steps(run *r, int thread, int threads, counter *done, hpf_index steps)
{
    for (int spins = 0; steps_of(done) < steps; spins += spins < SPINS) {
        if (thread == 0)
            send_finished(r, threads);
        if (spins == SPINS)
            sched_yield();
    }
}

static void await_all(run *r, int thread, int threads, hpf_index steps)
{
    for (int other = 0; other < threads; other++)
        await_steps(r, thread, threads, &r->pipeline->finished[other], steps);
    if (thread == 0)
        send_finished(r, threads);
}

/* Whether all threads must finish each step before any begins the next: they read each other's
 * cells, or a message may land on cells that an earlier step still reads, or the way back may store
 * to cells that have yet to be sent. */
static bool runs_in_step(const hpfi_pipeline *pipeline)
{
    return pipeline->blocking.threading == HPFI_THREADS_IN_STEP ||
           (pipeline->links.count > 0 &&
            ((pipeline->dependences.opposed && pipeline->dependences.thin) ||
             pipeline->blocking.interleaved));
}

static void await_turn(run *r, int thread, int threads, hpf_index n, const hpfi_block *at)
{
    hpfi_pipeline *pipeline = r->pipeline;

    if (runs_in_step(pipeline) || (!pipeline->blocking.interleaved && n == pipeline->blocks.count))
        await_all(r, thread, threads, n);
    if (pipeline->links.count > 0 && thread == 0) {
        const hpf_status status =
            r->status == HPF_SUCCESS ? receive_for(r, threads, at) : r->status;
        r->status = status;
        set_steps(&r->released, n + 1);
    } else if (pipeline->links.count > 0) {
        await_steps(r, thread, threads, &r->released, n + 1);
    }
    if (pipeline->blocking.threading == HPFI_THREADS_PIPELINED && thread > 0)
        await_steps(r, thread, threads, &pipeline->finished[thread - 1], n + 1);
}

static void work(run *r, int thread, int threads)
{
    hpfi_pipeline *pipeline = r->pipeline;
    const hpfi_blocking *blocking = &pipeline->blocking;
    hpfi_kernel_caller caller = *r->caller;
    hpf_field field[HPF_MAX_USES];

    if (pipeline->scratch.count > 0)
        caller.box.field =
            memcpy(field, caller.box.field, (size_t)caller.box.fields * sizeof *field);
    caller.box.permutable = !pipeline->dependences.opposed && !pipeline->dependences.unknown;
    for (hpf_index n = 0; n < r->steps; n++) {
        const hpfi_block at = block_of_step(pipeline, n);
        const hpfi_cells share = threads == 1 ? at.cells : hpfi_block_share(&at, thread, threads);
        caller.kernel = at.direction == HPFI_FORWARD ? r->caller->kernel : r->back;
        for (int d = 0; d < blocking->ndims; d++)
            caller.box.order[d] =
                (int8_t)(at.direction == HPFI_FORWARD ? blocking->order[d] : -blocking->order[d]);
        caller.box.nest = thread == 0 && (n == 0 || n == r->steps - 1) ? r->caller->box.nest : NULL;
        place_scratch(pipeline, at.number, field);
        await_turn(r, thread, threads, n, &at);
        for (hpf_index slice = 0; slice < hpfi_slice_count(&at, &share, NULL); slice++) {
            const hpfi_cells cells = hpfi_block_slice(&at, &share, NULL, slice);
            hpfi_call_kernel(&caller, &cells, thread, &r->totals->of_thread[thread]);
        }
        set_steps(&pipeline->finished[thread], n + 1);
        if (thread == 0)
            send_finished(r, threads);
    }
    if (thread == 0 && pipeline->links.count > 0)
        await_all(r, thread, threads, r->steps);
}

hpf_status hpfi_pipeline_run(hpfi_pipeline *pipeline, const hpfi_kernel_caller *caller,
                             hpf_kernel back, const hpfi_totals *totals)
{
    const int threads = pipeline->worth_threads ? hpfi_threads() : 1;
    run r;

    atomic_init(&r.released.steps, 0);
    r.pipeline = pipeline;
    r.caller = caller;
    r.back = back;
    r.totals = totals;
    r.steps = pipeline->blocks.count * (pipeline->declaration->returns ? 2 : 1);
    r.sent = 0;
    r.status = HPF_SUCCESS;
    memcpy(r.field, caller->box.field, (size_t)caller->box.fields * sizeof *r.field);
    HPFI_PASS(hpfi_fatal_if_no_memory(reserve_counters(pipeline, threads)));
    for (int thread = 0; thread < threads; thread++)
        atomic_init(&pipeline->finished[thread].steps, 0);
    for (size_t i = 0; i < pipeline->links.count; i++) {
        hpfi_pipeline_link *link = link_at(pipeline, i);
        link->received[HPFI_FORWARD] = link->received[HPFI_BACK] = 0;
        hpfi_stream_begin(&link->stream);
    }
    if (threads == 1) {
        work(&r, 0, 1);
    } else {
#pragma omp parallel num_threads(threads)
        work(&r, omp_get_thread_num(), omp_get_num_threads());
    }
    for (size_t i = 0; r.status == HPF_SUCCESS && i < pipeline->links.count; i++)
        r.status = hpfi_stream_end(&link_at(pipeline, i)->stream);
    return r.status;
}

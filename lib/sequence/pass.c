#include "sequence/pass.h"

#include "base/threads.h"
#include "comm/collective.h"
#include "sequence/profile.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>

enum { SPINS_BEFORE_YIELD = 256 };

/* How far a thread has come, counting the tiles of all columns before its present one. */
struct hpfi_progress {
    _Atomic hpf_index tiles;
    char rest_of_line[2 * HPFI_CACHE_LINE - sizeof(hpf_index)];
};

typedef struct {
    int rank;
    hpfi_redundant_work rim;
} rank_rim;

/* The rims of the ranks that have been asked for. */
typedef struct {
    const hpfi_pass *pass;
    hpfi_vector known; /* rank_rim */
} rim_book;

static hpf_status cells_required(const hpf_array *array, int rank, void *argument,
                                 hpfi_vector *region)
{
    rim_book *book = argument;
    const hpfi_chain *chain = book->pass->chain;
    size_t i = 0;

    while (i < book->known.count && ((rank_rim *)book->known.items)[i].rank != rank)
        i++;
    if (i == book->known.count) {
        HPFI_PASS(HPFI_PUSH(&book->known, &(rank_rim){.rank = rank}));
        HPFI_PASS(hpfi_redundant_work_init(&((rank_rim *)book->known.items)[i].rim, chain,
                                           book->pass->steps, rank));
    }
    return hpfi_region_add_all(
        region, &((rank_rim *)book->known.items)[i].rim.required[hpfi_chain_find(chain, array)]);
}

static hpf_status add_needs(hpfi_pass *pass)
{
    const hpfi_chain *chain = pass->chain;
    const uint64_t fingerprint = hpfi_hash_word(chain->fingerprint, (uint64_t)pass->steps);
    rim_book book = {.pass = pass};
    hpf_status status = HPF_SUCCESS;

    for (int a = 0; status == HPF_SUCCESS && a < chain->arrays; a++)
        if (chain->array[a].array->map->ndims == chain->ndims)
            status = hpfi_halo_requests_add(&pass->needs, chain->array[a].array, fingerprint,
                                            cells_required, &book);
    for (size_t i = 0; i < book.known.count; i++)
        hpfi_redundant_work_free(&((rank_rim *)book.known.items)[i].rim);
    hpfi_vector_free(&book.known);
    return status;
}

void hpfi_pass_retile(hpfi_pass *pass, const hpf_index tile[], const hpfi_choice *choice)
{
    if (pass)
        pass->tiles =
            hpfi_tiles_choose(pass->chain, pass->steps, &pass->rim, pass->lag, tile, choice);
}

static hpf_status describe(hpfi_pass *pass, const hpfi_chain *chain, int steps,
                           const hpf_index tile[])
{
    *pass = (hpfi_pass){.chain = chain, .steps = steps, .threads = hpfi_threads()};
    HPFI_PASS(hpfi_redundant_work_init(&pass->rim, chain, steps, chain->loop->loop->group->rank));
    HPFI_PASS(hpfi_skew(chain, steps, &pass->lag));
    hpfi_pass_retile(pass, tile, NULL);
    HPFI_PASS(HPFI_ALLOC(pass->sweep, pass->rim.legs));
    HPFI_PASS(HPFI_ALLOC(pass->progress, pass->threads));
    return add_needs(pass);
}

hpf_status hpfi_pass_create(const hpfi_chain *chain, int steps, const hpf_index tile[],
                            hpfi_pass **pass)
{
    hpfi_group *group = chain->loop->loop->group;
    HPFI_SPEND(group, HPFI_TIME_BUILDING);
    hpf_status status = HPFI_ALLOC(*pass, 1);

    status = hpfi_agree(group, *pass ? describe(*pass, chain, steps, tile) : status);
    if (status == HPF_SUCCESS && *pass)
        status = hpfi_halo_requests_settle(&(*pass)->needs, group);
    if (status != HPF_SUCCESS)
        hpfi_pass_destroy(pass);
    return status;
}

void hpfi_pass_destroy(hpfi_pass **pass)
{
    hpfi_pass *gone = *pass;

    if (!gone)
        return;
    hpfi_halo_requests_free(&gone->needs);
    hpfi_redundant_work_free(&gone->rim);
    free(gone->lag);
    free(gone->sweep);
    free(gone->progress);
    free(gone);
    *pass = NULL;
}

static void fill_for(const hpfi_loop_instance *leg, const hpfi_cells *share, int ndims,
                     hpf_index step, int thread)
{
    for (size_t i = 0; i < leg->fills.count; i++) {
        const hpfi_tile_fill *fill = (const hpfi_tile_fill *)leg->fills.items + i;
        hpfi_cells cells;
        int d = 0;
        for (; d < ndims; d++) {
            const hpfi_span reach = fill->reach->span[d];
            cells.span[d] =
                hpfi_span_clip(fill->fill.cells.span[d], share->span[d].first + reach.first,
                               hpfi_span_last(share->span[d]) + hpfi_span_last(reach));
            if (cells.span[d].count == 0)
                break;
        }
        if (d == ndims)
            hpfi_fill_run(&fill->fill, &cells, step, thread);
    }
}

/* A negative `thread` asks for all of them on each loop. */
static void run_tile(const hpfi_pass *pass, const hpf_bounds tile[], int thread)
{
    const hpfi_chain *chain = pass->chain;
    const bool timed = thread <= 0 && HPFI_RECORDS(chain->loop->loop->group);
    int64_t clock = timed ? hpfi_nanoseconds() : 0;

    for (int n = 0; n < pass->rim.legs; n++) {
        const hpfi_loop_instance *leg = &pass->rim.leg[n];
        const hpfi_loop *loop = chain->loop[n % chain->loops].loop;
        const hpfi_kernel_caller *sweep = &pass->sweep[n];
        hpfi_cells share, box = leg->box;
        for (int d = 0; d < chain->ndims; d++)
            share.span[d] =
                hpfi_span_between(tile[d].lo - pass->lag[n].in[d], tile[d].hi - pass->lag[n].in[d]);
        if (!hpfi_cells_clip(&box, chain->ndims, &share))
            continue;
        fill_for(leg, &share, chain->ndims, sweep->box.step, thread < 0 ? 0 : thread);
        if (thread < 0)
            hpfi_loop_work(loop, sweep, &box, 1);
        else
            hpfi_call_kernel(sweep, &box, thread, &loop->totals.of_thread[thread]);
        if (timed) {
            const int64_t began = clock;
            clock = hpfi_nanoseconds();
            chain->loop[n % chain->loops].time_in_tiles += clock - began;
        }
    }
}

static void wait_for(const struct hpfi_progress *progress, hpf_index tiles)
{
    for (unsigned spins = 0; atomic_load_explicit(&progress->tiles, memory_order_acquire) < tiles;)
        if (++spins > SPINS_BEFORE_YIELD)
            sched_yield();
}

/* Columns are dealt to the threads in turn. A tile depends only on tiles that are no later in any
 * dimension, so each column need only stay behind the one before it. */
static void run_columns(const hpfi_pass *pass, int thread, int threads)
{
    const hpfi_tiles *tiles = &pass->tiles;
    const hpf_index length = tiles->cuts[tiles->stream].count + 1;
    hpf_bounds tile[HPF_MAX_DIMS];

    for (hpf_index column = thread < 0 ? 0 : thread; column < tiles->columns; column += threads) {
        hpf_index rest = column;
        for (int position = 0; position < pass->chain->ndims; position++) {
            const int d = pass->chain->by_speed[position];
            const hpf_index count = d == tiles->stream ? 1 : tiles->cuts[d].count + 1;
            tile[d] = hpfi_tile_bounds(&tiles->cuts[d], rest % count);
            rest /= count;
        }
        for (hpf_index t = 0; t < length; t++) {
            if (threads > 1 && column > 0)
                wait_for(&pass->progress[(column - 1) % threads],
                         (column - 1) * length + hpfi_min(t + 1 + tiles->lead, length));
            tile[tiles->stream] = hpfi_tile_bounds(&tiles->cuts[tiles->stream], t);
            run_tile(pass, tile, thread);
            if (threads > 1)
                atomic_store_explicit(&pass->progress[thread].tiles, column * length + t + 1,
                                      memory_order_release);
        }
    }
}

static void run_tiles(const hpfi_pass *pass)
{
    const int threads = (int)hpfi_min(pass->threads, hpfi_threads());

    if (threads == 1 || pass->tiles.columns == 1) {
        run_columns(pass, threads == 1 ? 0 : -1, 1);
        return;
    }
    for (int thread = 0; thread < threads; thread++)
        atomic_init(&pass->progress[thread].tiles, 0);
#pragma omp parallel num_threads(threads)
    run_columns(pass, omp_get_thread_num(), omp_get_num_threads());
}

hpf_status hpfi_pass_run(hpfi_pass *pass, hpf_index first_step, bool reduce)
{
    const hpfi_chain *chain = pass->chain;

    for (int n = 0; n < pass->rim.legs; n++) {
        hpfi_recorded *recorded = &chain->loop[n % chain->loops];
        if (n < chain->loops)
            HPFI_PASS(hpfi_loop_start(recorded->loop, &recorded->call, first_step));
        pass->sweep[n] = recorded->loop->sweep;
        pass->sweep[n].wraps = chain->periodic;
        pass->sweep[n].box.step = first_step + n / chain->loops;
    }
    HPFI_PASS(hpfi_halo_requests_meet(&pass->needs, first_step));
    run_tiles(pass);
    if (HPFI_RECORDS(chain->loop->loop->group))
        hpfi_pass_credit_loops(pass);
    for (hpfi_recorded *recorded = chain->loop; recorded < chain->loop + chain->loops; recorded++) {
        hpfi_loop_mark_written(recorded->loop);
        if (reduce)
            HPFI_PASS(hpfi_loop_reduce(recorded->loop, &recorded->call));
    }
    return HPF_SUCCESS;
}

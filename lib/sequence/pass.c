/* Making a pass, and running its tiles on the rank's threads. */
#include "sequence/pass.h"

#include "base/threads.h"
#include "comm/collective.h"
#include "sequence/internal.h"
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

void hpfi_pass_retile(hpfi_pass *pass, const hpf_index tile[], const hpfi_choice *choice)
{
    if (pass)
        pass->tiles = hpfi_tiles_choose(pass->chain, pass->steps, pass->interior, pass->lag,
                                        pass->fills, tile, choice);
}

static hpf_status describe(hpfi_pass *pass, const hpfi_chain *chain, int steps,
                           const hpf_index tile[])
{
    *pass = (hpfi_pass){.chain = chain,
                        .steps = steps,
                        .instances = steps * chain->loops,
                        .threads = hpfi_threads()};
    HPFI_PASS(hpfi_find_interiors(chain, steps, chain->group->rank, &pass->interior));
    HPFI_PASS(hpfi_skew(chain, steps, &pass->lag));
    HPFI_PASS(HPFI_ALLOC(pass->caller, pass->instances));
    HPFI_PASS(HPFI_ALLOC(pass->fills, chain->loops));
    HPFI_PASS(HPFI_ALLOC(pass->wedge_halos, chain->loops));
    HPFI_PASS(HPFI_ALLOC(pass->progress, pass->threads));
    for (int l = 0; l < chain->loops; l++) {
        /* A loop's interior is widest in the first step. */
        HPFI_PASS(hpfi_tile_fills_find(chain, l, &pass->interior[l].box, &pass->fills[l]));
        HPFI_PASS(hpfi_wedge_request_halos(chain, steps, l, &pass->wedge_halos[l]));
    }
    hpfi_pass_retile(pass, tile, NULL);
    return HPF_SUCCESS;
}

hpf_status hpfi_pass_create(const hpfi_chain *chain, int steps, const hpf_index tile[],
                            hpfi_pass **pass)
{
    HPFI_SPEND(chain->group, HPFI_TIME_BUILDING);
    hpf_status status = HPFI_ALLOC(*pass, 1);

    status = hpfi_agree(chain->group, *pass ? describe(*pass, chain, steps, tile) : status);
    for (int l = 0; status == HPF_SUCCESS && *pass && l < chain->loops; l++)
        status = hpfi_halo_requests_settle(&(*pass)->wedge_halos[l], chain->group);
    if (status != HPF_SUCCESS)
        hpfi_pass_destroy(pass);
    return status;
}

void hpfi_pass_destroy(hpfi_pass **pass)
{
    hpfi_pass *gone = *pass;

    if (!gone)
        return;
    for (int l = 0; gone->fills && l < gone->chain->loops; l++)
        hpfi_vector_free(&gone->fills[l]);
    for (int l = 0; gone->wedge_halos && l < gone->chain->loops; l++)
        hpfi_halo_requests_free(&gone->wedge_halos[l]);
    free(gone->interior);
    free(gone->lag);
    free(gone->caller);
    free(gone->fills);
    free(gone->wedge_halos);
    free(gone->progress);
    free(gone);
    *pass = NULL;
}

size_t hpfi_pass_bytes(const hpfi_pass *pass)
{
    if (!pass)
        return 0;
    size_t bytes =
        sizeof *pass + (size_t)pass->instances *
                           (sizeof *pass->interior + sizeof *pass->lag + sizeof *pass->caller);
    for (int l = 0; l < pass->chain->loops; l++)
        bytes += sizeof *pass->wedge_halos + hpfi_halo_requests_bytes(&pass->wedge_halos[l]) +
                 pass->fills[l].count * sizeof(hpfi_tile_fill);
    return bytes;
}

/* A negative `thread` asks for all of them on each loop. */
static void run_tile(const hpfi_pass *pass, const hpf_bounds tile[], int thread)
{
    const hpfi_chain *chain = pass->chain;
    const bool timed = thread <= 0 && HPFI_RECORDS(chain->group);
    int64_t clock = timed ? hpfi_nanoseconds() : 0;

    for (int n = 0; n < pass->instances; n++) {
        hpfi_recorded *recorded = chain->loop[n % chain->loops].recorded;
        const hpfi_interior *interior = &pass->interior[n];
        const hpfi_kernel_caller *caller = &pass->caller[n];
        hpfi_cells skewed, box = interior->box;
        for (int d = 0; d < chain->ndims; d++)
            skewed.span[d] =
                hpfi_span_clip(interior->limit.span[d], tile[d].lo - pass->lag[n].in[d],
                               tile[d].hi - pass->lag[n].in[d]);
        if (!hpfi_cells_clip(&box, chain->ndims, &skewed))
            continue;
        hpfi_tile_fills_run(&pass->fills[n % chain->loops], &skewed, n < chain->loops,
                            caller->box.step, thread < 0 ? 0 : thread);
        if (thread < 0)
            hpfi_loop_work(recorded->loop, caller, &box, 1);
        else
            hpfi_call_kernel(caller, &box, thread, &recorded->loop->totals.of_thread[thread]);
        if (timed) {
            const int64_t began = clock;
            clock = hpfi_nanoseconds();
            recorded->time_in_pass += clock - began;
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

    for (int n = 0; n < pass->instances; n++) {
        hpfi_recorded *recorded = chain->loop[n % chain->loops].recorded;
        const hpf_index step = first_step + n / chain->loops;
        const hpfi_call *call = hpfi_call_in_step(recorded, step);
        if (n < chain->loops)
            HPFI_PASS(hpfi_loop_start(recorded->loop, call, first_step));
        pass->caller[n] = recorded->loop->caller;
        pass->caller[n].colour = chain->loop[n % chain->loops].colour;
        pass->caller[n].kernel = call->kernel;
        pass->caller[n].box.argument = call->argument;
        pass->caller[n].box.step = hpfi_step_for_kernel(recorded, step);
    }
    run_tiles(pass);
    for (int n = 0; n < pass->instances; n++)
        HPFI_PASS(hpfi_wedge_run(chain, n, &pass->interior[n], &pass->wedge_halos[n % chain->loops],
                                 &pass->caller[n]));
    if (HPFI_RECORDS(chain->group))
        hpfi_pass_credit_loops(pass);
    for (int l = 0; reduce && l < chain->loops; l += hpfi_colours_of(chain->loop[l].recorded))
        HPFI_PASS(hpfi_loop_reduce(chain->loop[l].recorded->loop,
                                   hpfi_call_in_step(chain->loop[l].recorded, first_step)));
    return HPF_SUCCESS;
}

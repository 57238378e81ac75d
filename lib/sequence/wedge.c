/* The wedge of a pass: the iterations near other ranks. They run after the tiles, loop by loop,
 * with an ordinary halo update before each.
 *
 * All instances of a loop share the halo update of the last, whose wedge is the widest. So an early
 * instance also gets boundary cells that it does not read, some made from elements of a later step.
 * They do no harm: a loop that stores to the array makes them stale again. */
#include "sequence/internal.h"

#include "comm/profile/record.h"

typedef struct {
    const hpfi_chain *chain;
    int steps, loop;
} wedge_of_loop;

static bool reads(const hpfi_declaration *loop, int u, const hpf_array *array)
{
    return loop->array[u] == array && loop->use[u].access != HPF_WRITE && loop->use[u].shifts;
}

static hpf_status cells_read(const hpf_array *array, int rank, void *argument, hpfi_vector *region)
{
    const wedge_of_loop *wedge = argument;
    const hpfi_chain *chain = wedge->chain;
    const hpfi_declaration *loop = hpfi_chain_declaration(chain, wedge->loop);
    hpfi_interior *interiors = NULL;
    hpfi_cells boxes[HPFI_WEDGE_BOXES];
    hpf_status status;

    HPFI_TRY(hpfi_find_interiors(chain, wedge->steps, rank, &interiors));
    const int count =
        hpfi_wedge_boxes(chain, &interiors[(wedge->steps - 1) * chain->loops + wedge->loop], boxes);
    for (int u = 0; u < loop->uses; u++)
        for (int b = 0; b < count && reads(loop, u, array); b++)
            HPFI_TRY(hpfi_use_cells(loop, u, &boxes[b], region));
done:
    free(interiors);
    return status;
}

hpf_status hpfi_wedge_request_halos(const hpfi_chain *chain, int steps, int loop,
                                    hpfi_halo_requests *requests)
{
    const hpfi_vector *plain = &chain->loop[loop].recorded->loop->requests.list;
    const int words[] = {steps, loop};
    const uint64_t fingerprint = hpfi_hash_bytes(chain->fingerprint, words, sizeof words);

    for (size_t i = 0; i < plain->count; i++)
        HPFI_PASS(
            hpfi_halo_requests_add(requests, ((const hpfi_halo_request *)plain->items)[i].array,
                                   fingerprint, cells_read, &(wedge_of_loop){chain, steps, loop}));
    return HPF_SUCCESS;
}

hpf_status hpfi_wedge_run(const hpfi_chain *chain, int n, const hpfi_interior *interior,
                          hpfi_halo_requests *requests, const hpfi_kernel_caller *caller)
{
    hpfi_recorded *recorded = chain->loop[n % chain->loops].recorded;
    const hpfi_loop *loop = recorded->loop;
    hpfi_cells boxes[HPFI_WEDGE_BOXES];
    const int count = hpfi_wedge_boxes(chain, interior, boxes);

    HPFI_PASS(hpfi_halo_requests_meet(requests, caller->box.step));
    const int64_t began = HPFI_RECORDS(chain->group) ? hpfi_nanoseconds() : 0;
    hpfi_loop_work(loop, caller, boxes, (size_t)count);
    if (HPFI_RECORDS(chain->group))
        recorded->time_in_pass += hpfi_nanoseconds() - began;
    hpfi_loop_mark_written(loop);
    for (int u = 0; u < loop->declaration.uses; u++)
        if (loop->stored[u] && caller->colour == loop->declaration.colouring.last)
            hpfi_fresh_add_region(loop->declaration.array[u], loop->stored[u]);
    return HPF_SUCCESS;
}

/* Chooses the boxes for cells that have steps, or lie in CYCLIC or INDIRECT dimensions.
 *
 * In each run of a loop, a thread first gives the kernel one plain box under a tripwire. If all
 * that the kernel did with it was to run nests, the rest goes in a few large boxes. */
#include "loop/boxes/boxes.h"

#include "loop/boxes/remainder.h"
#include "loop/reduction.h"

/* Below this many runs, the tripwire costs more than it saves. */
enum { FEWEST_RUNS = 24, MEMORY = 64 };

/* A form that a kernel lacks once is not tried again. */
static unsigned *forms_lacking(const hpfi_kernel_caller *caller)
{
    static _Thread_local struct {
        hpf_kernel kernel;
        unsigned forms;
    } memory[MEMORY];
    const size_t n = hpfi_hash_word(0, (uintptr_t)caller->kernel) % MEMORY;

    if (memory[n].kernel != caller->kernel)
        memory[n].forms = 0;
    memory[n].kernel = caller->kernel;
    return &memory[n].forms;
}

/* One that it has must be shown anew in each run, since it may depend on the argument or step. */
static unsigned *forms_shown(const hpfi_kernel_caller *caller)
{
    static _Thread_local struct {
        uint64_t run;
        hpf_index step;
        unsigned forms;
    } memory[MEMORY];
    const size_t n = (caller->run + 8 * (uint64_t)caller->box.step) % MEMORY;

    if (memory[n].run != caller->run || memory[n].step != caller->box.step)
        memory[n].forms = 0;
    memory[n].run = caller->run;
    memory[n].step = caller->box.step;
    return &memory[n].forms;
}

/* The forms that would serve these cells better than runs. */
static unsigned forms_wanted(const hpfi_kernel_caller *caller, const hpfi_cells *cells)
{
    const hpfi_declaration *declaration = caller->declaration;
    double stepped = 1, scattered = 1;

    if (!declaration || declaration->ordered || declaration->ndims > HPFI_NEST_DIMS ||
        caller->wraps || caller->box.nest)
        return 0;
    for (int d = 0; d < declaration->ndims; d++)
        if (!caller->home->dim[d].contiguous)
            scattered *= (double)cells->span[d].count;
        else if (cells->span[d].step > 1)
            stepped *= (double)cells->span[d].count;
    if (stepped * scattered < FEWEST_RUNS)
        return 0;
    const bool packs = caller->tables && cells->span[declaration->by_speed[0]].step == 1;
    return (packs ? HPFI_PACKED : 0) | (stepped > 1 ? HPFI_IN_ORDER : 0);
}

/* Returns the forms that the kernel has shown. */
static unsigned try_kernel(const hpfi_kernel_caller *caller, const hpfi_cells *piece, hpf_box *box,
                           unsigned wanted)
{
    hpfi_tripwire *tripwire = hpfi_tripwire_set(wanted & HPFI_PACKED);
    struct hpf_nest nest = {.forms = wanted, .fastest = caller->declaration->by_speed[0]};

    box->nest = &nest;
    hpfi_call_runs(caller, piece, box, false, tripwire);
    box->nest = NULL;
    const unsigned possible = tripwire ? hpfi_tripwire_remove(tripwire) : 0;
    return nest.entered ? nest.forms & possible : 0;
}

static void call_in_forms(const hpfi_kernel_caller *caller, const hpfi_cells *cells, hpf_box *box,
                          unsigned forms)
{
    if (forms & HPFI_PACKED)
        hpfi_call_packed(caller, cells, box);
    else
        hpfi_call_runs(caller, cells, box, forms & HPFI_IN_ORDER, NULL);
}

/* The last iteration, so that the rest begins where rows are aligned. */
static hpfi_cells last_piece(const hpfi_kernel_caller *caller, const hpfi_cells *cells)
{
    hpfi_cells piece = *cells;

    for (int d = 0; d < caller->box.ndims; d++)
        if (!caller->box.whole[d])
            piece.span[d] = hpfi_span_slice(piece.span[d], piece.span[d].count - 1, 1);
    return piece;
}

void hpfi_call_scattered(const hpfi_kernel_caller *caller, const hpfi_cells *cells, hpf_box *box)
{
    const hpfi_declaration *declaration = caller->declaration;
    const unsigned promised =
        declaration && declaration->takes_steps && (!declaration->ordered || box->device)
            ? HPFI_IN_ORDER
            : 0;
    const unsigned wanted = forms_wanted(caller, cells) & ~promised;

    if (!wanted) {
        call_in_forms(caller, cells, box, promised);
        return;
    }
    unsigned *lacking = forms_lacking(caller), *has = forms_shown(caller);
    const unsigned open = wanted & ~*lacking;
    const bool shown = (open & ~*has) == 0;

    /* The bits of a sum depend on the boxes, which so must not depend on what is known. */
    if (shown && box->partials->totals->repeatable) {
        call_in_forms(caller, cells, box, open | promised);
        return;
    }
    const hpfi_cells piece = last_piece(caller, cells);
    hpfi_remainder rest;

    if (shown) {
        hpfi_call_runs(caller, &piece, box, false, NULL);
    } else {
        *has |= try_kernel(caller, &piece, box, open);
        *lacking |= open & ~*has;
    }
    hpfi_remainder_init(&rest, box->ndims, caller->declaration->by_speed, cells);
    hpfi_remainder_take(&rest, 0, &piece);
    for (int n = 0; n < rest.count; n++)
        call_in_forms(caller, &rest.box[n], box, (wanted & ~*lacking) | promised);
}

/* Running a nest as a loop of libhpfrt. Mappings are known only now, so this takes the first of
 * several ways that the library accepts; each copies more than the one before. */
#include "fc/nest_text.h"
#include "fc/storage.h"

typedef enum {
    IN_PLACE,
    STORES_COPIED, /* the other stores go to copies that are aligned with the home */
    IN_BLOCKS,     /* all do, with a home that is cut only along the parallel loops */
    ON_ONE_RANK
} strategy;

enum { REMEMBERED = 256 };

typedef struct {
    hpffi_nest *nest;
    int ndims;
    hpf_range section[HPF_MAX_DIMS];
    bool boxed[HPF_MAX_DIMS]; /* a loop goes along it; in the others the body finds its own way */
    hpffi_placement *home;
} iteration_space;

/* False if there is no iteration. */
static bool find_iterations(iteration_space *space)
{
    hpffi_nest *nest = space->nest;
    const hpffi_use *home = &nest->use[0];

    space->ndims = home->access.ndims;
    for (int d = 0; d < space->ndims; d++) {
        const hpffi_subscript *s = &home->subscript[d];
        hpf_bounds indices = home->access.owner->bounds[d];
        space->boxed[d] = s->follows > 0;
        if (space->boxed[d]) {
            hpffi_loop *loop = &nest->loop[s->follows - 1];
            loop->dim = d;
            loop->factor = s->factor;
            loop->offset = s->base + home->offsets[2 * (ptrdiff_t)home->access.dim[d]];
            if (loop->step != 0) {
                const hpf_index first = loop->factor * loop->lo + loop->offset;
                const hpf_index last = first + (hpffi_trips(loop) - 1) * loop->step * loop->factor;
                indices = (hpf_bounds){hpffi_min(first, last), hpffi_max(first, last)};
            }
        } else {
            indices = hpffi_use_reach(nest, home, d, space->section);
        }
        space->section[d] = (hpf_range){indices.lo, indices.hi, 1};
        /* An array with no elements does not keep a loop from counting its iterations. */
        if (indices.hi < indices.lo && !space->boxed[d])
            space->section[d].hi = indices.lo;
        else if (indices.hi < indices.lo)
            return false;
    }
    return true;
}

static bool can_be_home(const iteration_space *space)
{
    const hpffi_access *home = &space->nest->use[0].access;
    bool spans = false;

    for (int d = 0; d < space->ndims; d++) {
        const hpf_range range = space->section[d];
        if (range.lo < home->owner->bounds[d].lo || range.hi > home->owner->bounds[d].hi)
            return false;
        spans |= !space->boxed[d] && range.lo < range.hi;
    }
    if (!spans)
        return true;
    const hpf_map_info info = hpf_map_inquire(hpf_array_map(home->parts));
    for (int axis = 0; axis < info.grid_axes; axis++) {
        const int d = info.grid_dim[axis];
        if (d >= 0 && info.grid_shape[axis] > 1 && !space->boxed[d] &&
            space->section[d].lo < space->section[d].hi)
            return false;
    }
    return true;
}

/* A home whose bounds hold the iterations, and the cells that stored arrays have around them. */
static hpffi_placement *new_home(const iteration_space *space, strategy how)
{
    const hpffi_nest *nest = space->nest;
    hpf_bounds bounds[HPF_MAX_DIMS] = {{0}};
    hpf_index formats[2 * HPF_MAX_DIMS] = {0}, margin = 0;

    for (const hpffi_use *use = nest->use; use < nest->use + nest->uses; use++)
        for (int d = 0; use->mode & HPFF_STORES && d < use->access.ndims; d++)
            if (use->subscript[d].follows > 0)
                margin = hpffi_max(margin, hpffi_extent(use->subscript[d].offsets) - 1);
    for (int d = 0; d < space->ndims; d++) {
        const hpf_index around = space->boxed[d] ? margin : 0;
        bounds[d] = (hpf_bounds){space->section[d].lo - around, space->section[d].hi + around};
        formats[2 * (ptrdiff_t)d] = space->boxed[d] ? HPF_BLOCK : HPF_COLLAPSED;
    }
    hpffi_placement *home = hpffi_placement_create(space->ndims, bounds);
    if (how == ON_ONE_RANK)
        hpffi_placement_confine(home);
    else
        hpffi_placement_distribute(home, formats, NULL, &(hpf_index){0});
    return home;
}

/* Put the cells that a use touches in an array of their own, which for a store lies with the home.
 * A stored array's subscripts have the home's factors. */
static void copy_in(const iteration_space *space, hpffi_use *use)
{
    const hpffi_access *access = &use->access;
    const bool stores = use->mode & HPFF_STORES;
    hpf_bounds bounds[HPF_MAX_DIMS] = {{0}};
    hpf_alignment alignment = {0};

    for (int d = 0; stores && d < space->ndims; d++)
        alignment.with[d] =
            (hpf_subscript){.kind = HPF_ALIGN_CONSTANT, .offset = space->section[d].lo};
    for (int d = 0; d < access->ndims; d++) {
        const hpffi_subscript *s = &use->subscript[d];
        const int own = access->dim[d];
        const hpf_bounds all = own < 0
                                   ? (hpf_bounds){access->offset[d], access->offset[d]}
                                   : (hpf_bounds){use->array->bounds[own].lo + access->offset[d],
                                                  use->array->bounds[own].hi + access->offset[d]};
        const hpf_bounds reach = hpffi_use_reach(space->nest, use, d, space->section);
        bounds[d] = stores ? reach : all;
        use->copied[d] =
            (hpf_range){hpffi_max(bounds[d].lo, all.lo), hpffi_min(bounds[d].hi, all.hi), 1};
        if (use->mode & HPFF_SNAPSHOT && !(use->mode & HPFF_WRAPS))
            use->copied[d] =
                (hpf_range){hpffi_max(reach.lo, all.lo), hpffi_min(reach.hi, all.hi), 1};
        if (!stores) {
            alignment.with[d] = (hpf_subscript){HPF_ALIGN_DIM, d, 1, 0};
        } else if (s->follows > 0) {
            const hpffi_loop *loop = &space->nest->loop[s->follows - 1];
            const hpf_index stored = s->base + use->offsets[2 * (ptrdiff_t)own];
            alignment.with[loop->dim] = (hpf_subscript){HPF_ALIGN_DIM, d, 1, loop->offset - stored};
        }
    }
    hpffi_placement *placement = hpffi_placement_aligned(
        access->ndims, bounds, stores ? space->home : access->owner->placement, &alignment);
    use->copy = hpffi_storage_take_in(space->nest->on_device, hpffi_placement_map(placement),
                                      use->array->type, use->array->name);
    hpffi_placement_release(placement);
    hpffi_check(hpf_assign(use->copy, use->copied, access->parts, use->copied));
}

static bool has_gaps_or_other_bounds(const hpffi_use *use)
{
    if (!(use->mode & (HPFF_WRAPS | HPFF_SEQUENCE)))
        return false;
    const hpf_view view = hpf_array_layout(use->access.parts);

    for (int d = 0; d < use->access.ndims; d++) {
        const int own = use->access.dim[d];
        const bool in_sequence =
            use->mode & HPFF_SEQUENCE && use->subscript[d].follows == HPFF_ANY_INDEX;
        if (in_sequence && (view.shadow[d].lo > 0 || view.shadow[d].hi > 0))
            return true;
        if (own >= 0 && (in_sequence || use->mode & HPFF_WRAPS) &&
            hpffi_extent(use->array->bounds[own]) != hpffi_extent(use->access.owner->bounds[d]))
            return true;
    }
    return false;
}

static bool needs_copy(const hpffi_nest *nest, const hpffi_use *use, strategy how)
{
    if (use->mode & HPFF_SNAPSHOT || has_gaps_or_other_bounds(use))
        return true;
    if (use->mode & HPFF_STORES)
        return how >= IN_BLOCKS || (how == STORES_COPIED && use != nest->use);
    /* The library may not see that these are other elements than those stored. */
    return how == STORES_COPIED && use->access.parts == nest->use[0].access.parts &&
           nest->use[0].mode & HPFF_STORES;
}

static hpf_status run_as(iteration_space *space, strategy how)
{
    static char texts[HPFF_MOST_USES][HPFFI_TEXT_SIZE];
    hpffi_nest *nest = space->nest;
    hpf_loop loop = {.kernel = hpffi_nest_kernel,
                     .argument = nest,
                     .section = space->section,
                     .name = nest->name};
    int fields = 0;

    space->home = how >= IN_BLOCKS ? new_home(space, how)
                                   : hpffi_placement_retain(nest->use[0].access.owner->placement);
    for (hpffi_use *use = nest->use; use < nest->use + nest->uses; use++) {
        if (!use->array)
            continue;
        if (needs_copy(nest, use, how))
            copy_in(space, use);
        hpffi_use_text(nest, use, space->section, texts[fields]);
        loop.use[fields] = (hpf_use){.array = use->copy ? use->copy : use->access.parts,
                                     .access = use->mode & HPFF_STORES ? HPF_UPDATE : HPF_READ,
                                     .offsets = texts[fields]};
        use->field = fields++;
    }
    loop.home = how >= IN_BLOCKS ? hpffi_placement_map(space->home)
                                 : hpf_array_map(nest->use[0].access.parts);
    for (int d = 0; d < space->ndims; d++)
        loop.whole[d] = nest->one_thread || how == ON_ONE_RANK ||
                        (!space->boxed[d] && space->section[d].lo < space->section[d].hi);
    for (int l = 0; l < nest->loops && how != ON_ONE_RANK; l++)
        loop.order[nest->loop[l].dim] = (int8_t)nest->loop[l].order;
    for (int r = 0; r < nest->reductions; r++)
        loop.reduction[r] = nest->reduction[r];

    const hpf_status status = hpffi_run_or_defer(nest, &loop);
    for (hpffi_use *use = nest->use; use < nest->use + nest->uses; use++) {
        if (use->copy && use->mode & HPFF_STORES && status == HPF_SUCCESS)
            hpffi_check(hpf_assign(use->access.parts, use->copied, use->copy, use->copied));
        hpffi_storage_release(use->copy);
        use->copy = NULL;
    }
    hpffi_placement_release(space->home);
    return status;
}

/* Of what decides the strategy, and the same on all ranks. */
static uint64_t fingerprint_of(const hpffi_nest *nest)
{
    uint64_t hash = 0;

    for (const char *letter = nest->name; *letter; letter++)
        hash = hpffi_hash(hash, *letter);
    for (const hpffi_use *use = nest->use; use < nest->use + nest->uses; use++)
        for (const hpffi_placement *link = use->array ? use->access.owner->placement : NULL; link;
             link = link->target)
            hash = hpffi_hash(hash, (int64_t)link->hash + use->mode);
    for (const hpffi_use *use = nest->use; use < nest->use + nest->uses; use++)
        for (int d = 0; use->mode & HPFF_STORES && d < use->access.ndims; d++)
            hash = hpffi_hash(hash, use->subscript[d].follows > 0 ? use->subscript[d].base : 0);
    return hash;
}

void hpffi_nest_run(hpffi_nest *nest)
{
    static struct {
        uint64_t fingerprint;
        strategy how;
    } remembered[REMEMBERED];
    iteration_space space = {.nest = nest};

    if (!find_iterations(&space))
        return;
    const uint64_t fingerprint = fingerprint_of(nest);
    const size_t slot = fingerprint % REMEMBERED;
    strategy how = remembered[slot].fingerprint == fingerprint ? remembered[slot].how : IN_PLACE;

    if (how < IN_BLOCKS && !can_be_home(&space))
        how = IN_BLOCKS;
    for (;; how++) {
        const hpf_status status = run_as(&space, how);
        if (!hpffi_is_refusal(status) || how == ON_ONE_RANK) {
            hpffi_check(status);
            return;
        }
        remembered[slot].fingerprint = fingerprint;
        remembered[slot].how = how + 1;
    }
}

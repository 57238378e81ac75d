/* Node arrays, sets of nodes with their contexts, and the tasks that are running. */
#include "fc/xmp_nodes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1021, MOST_TASKS = 1024 };

static hpffi_node_set *tasks[MOST_TASKS], *first_opened, **last_opened = &first_opened;
static int task_count;

int hpffi_position_in(const hpffi_node_set *set, int rank)
{
    if (rank < set->count && set->rank[rank] == rank)
        return rank;
    for (int n = 0; n < set->count; n++)
        if (set->rank[n] == rank)
            return n;
    return -1;
}

hpffi_node_set *hpffi_set_with(int count, const int ranks[])
{
    static hpffi_node_set *buckets[BUCKETS];
    const size_t bytes = (size_t)count * sizeof *ranks;
    uint64_t hash = 0;

    for (int n = 0; n < count; n++)
        hash = hpffi_hash(hash, ranks[n]);
    for (hpffi_node_set *set = buckets[hash % BUCKETS]; set; set = set->same_bucket)
        if (set->count == count && memcmp(set->rank, ranks, bytes) == 0)
            return set;
    hpffi_node_set *set = hpffi_allocate(sizeof *set + bytes);
    set->count = count;
    memcpy(set->rank, ranks, bytes);
    set->own = hpffi_position_in(set, hpff_rank());
    set->same_bucket = buckets[hash % BUCKETS];
    return buckets[hash % BUCKETS] = set;
}

static hpffi_node_set *all_nodes(void)
{
    static hpffi_node_set *all;

    if (all)
        return all;
    int *ranks = hpffi_allocate((size_t)hpff_ranks() * sizeof *ranks);
    for (int n = 0; n < hpff_ranks(); n++)
        ranks[n] = n;
    all = hpffi_set_with(hpff_ranks(), ranks);
    all->context = hpffi_context();
    all->comm = hpffi_comm();
    free(ranks);
    return all;
}

hpffi_node_set *hpffi_set_of(hpff_key set)
{
    if (set == HPFF_EXECUTING_NODES && task_count > 0)
        return tasks[task_count - 1];
    if (set == HPFF_EXECUTING_NODES || set == HPFF_ALL_NODES)
        return all_nodes();
    return (hpffi_node_set *)set; /* NOLINT(performance-no-int-to-ptr): Fortran holds it */
}

const hpffi_nodes *hpffi_nodes_of(hpff_key nodes)
{
    return (const hpffi_nodes *)nodes; /* NOLINT(performance-no-int-to-ptr): Fortran holds it */
}

int hpffi_coordinate(const hpffi_nodes *nodes, int axis, int position)
{
    for (int before = 0; before < axis && position >= 0; before++)
        position /= nodes->extent[before];
    return position < 0 ? -1 : position % nodes->extent[axis];
}

hpffi_node_set *hpffi_nodes_at(const hpffi_nodes *nodes, const int count[], const int coordinates[])
{
    int total = 1;

    for (int axis = 0; axis < nodes->ndims; axis++)
        total *= count[axis];
    int *ranks = hpffi_allocate((size_t)total * sizeof *ranks);
    for (int n = 0; n < total; n++) {
        const int *along = coordinates;
        int position = 0;
        for (int axis = 0, rest = n, stride = 1; axis < nodes->ndims; axis++) {
            position += along[rest % count[axis]] * stride;
            rest /= count[axis];
            stride *= nodes->extent[axis];
            along += count[axis];
        }
        ranks[n] = nodes->set->rank[position];
    }
    hpffi_node_set *set = hpffi_set_with(total, ranks);
    free(ranks);
    return set;
}

hpf_range hpffi_range_on(const char *where, const hpf_index subscript[], hpf_bounds bounds)
{
    const bool is_all = subscript[0] >= HPFF_OWN_POSITION;
    hpf_range range = {is_all || subscript[0] & HPFF_FROM_FIRST ? bounds.lo : subscript[1],
                       is_all || subscript[0] & HPFF_TO_LAST ? bounds.hi : subscript[2],
                       subscript[3]};

    if (range.step == 0)
        hpffi_fail("%s: a subscript has a step of 0", where);
    if (hpffi_range_count(range) == 0)
        return range;
    range.hi = range.lo + (hpffi_range_count(range) - 1) * range.step;
    if (hpffi_min(range.lo, range.hi) < bounds.lo || hpffi_max(range.lo, range.hi) > bounds.hi)
        hpffi_fail("%s: the subscript %" PRId64 ":%" PRId64 " is outside the bounds %" PRId64
                   ":%" PRId64,
                   where, range.lo, range.hi, bounds.lo, bounds.hi);
    return range;
}

/* One subscript counts through all the nodes, and further ones than it has dimensions must be 1. */
static hpffi_nodes with_dimensions(const char *where, const hpffi_nodes *nodes, int count)
{
    hpffi_nodes shaped = *nodes;

    if (count > 1 && count < nodes->ndims)
        hpffi_fail("%s: the node array has %d dimensions, not %d", where, nodes->ndims, count);
    for (int axis = nodes->ndims; axis < count; axis++)
        shaped.extent[axis] = 1;
    if (count == 1)
        shaped.extent[0] = nodes->set->count;
    shaped.ndims = count;
    return shaped;
}

static hpffi_node_set *section_of(const char *where, const hpffi_nodes *nodes, int count,
                                  const hpf_index subscripts[], hpf_range section[])
{
    const hpffi_nodes shaped = with_dimensions(where, nodes, count);
    int *coordinates = hpffi_allocate((size_t)(nodes->set->count + count) * sizeof *coordinates);
    int counts[HPF_MAX_DIMS] = {0}, next = 0;

    for (int axis = 0; axis < count; axis++, subscripts += 4) {
        const int own = hpffi_coordinate(&shaped, axis, nodes->set->own);
        section[axis] =
            subscripts[0] == HPFF_OWN_POSITION
                ? (hpf_range){own + 1, own < 0 ? -1 : own + 1, 1}
                : hpffi_range_on(where, subscripts, (hpf_bounds){1, shaped.extent[axis]});
        counts[axis] = (int)hpffi_range_count(section[axis]);
        for (int n = 0; n < counts[axis]; n++)
            coordinates[next++] = (int)(section[axis].lo - 1 + n * section[axis].step);
    }
    hpffi_node_set *set = hpffi_nodes_at(&shaped, counts, coordinates);
    free(coordinates);
    return set;
}

hpff_key hpff_nodes_in(const char *where, hpff_key nodes, int count, const hpf_index subscripts[])
{
    hpf_range section[HPF_MAX_DIMS];

    return (hpff_key)section_of(where, hpffi_nodes_of(nodes), count, subscripts, section);
}

static bool are_equal(const hpffi_nodes *a, const hpffi_nodes *b)
{
    return a->set == b->set && a->ndims == b->ndims && a->of == b->of &&
           memcmp(a->extent, b->extent, sizeof a->extent) == 0 &&
           memcmp(a->section, b->section, sizeof a->section) == 0;
}

hpff_key hpff_nodes(const char *where, int ndims, const hpf_index extents[], hpff_key of, int count,
                    const hpf_index subscripts[])
{
    static hpffi_nodes *newest;
    hpffi_nodes nodes = {.older = newest, .ndims = ndims, .of = of};
    const bool is_open = extents[ndims - 1] == INT64_MAX;
    double given = 1;

    nodes.set = of > 0 ? section_of(where, hpffi_nodes_of(of), count, subscripts, nodes.section)
                       : hpffi_set_of(of);
    for (int axis = 0; axis < ndims - is_open; axis++) {
        if (extents[axis] < 1)
            hpffi_fail("%s: a node array has the extent %" PRId64, where, extents[axis]);
        given *= (double)extents[axis];
        nodes.extent[axis] = (int)extents[axis];
    }
    const int size = nodes.set->count;
    if (given > size || (is_open ? size % (int)given != 0 : given < size))
        hpffi_fail("%s: NODES needs %s%.0f nodes, but %s %d", where,
                   is_open ? "a multiple of " : "", given,
                   of == HPFF_ALL_NODES ? "the job has" : "it is given", size);
    if (is_open)
        nodes.extent[ndims - 1] = size / (int)given;
    for (const hpffi_nodes *known = newest; known; known = known->older)
        if (are_equal(known, &nodes))
            return (hpff_key)known;
    newest = memcpy(hpffi_allocate(sizeof nodes), &nodes, sizeof nodes);
    return (hpff_key)newest;
}

bool hpffi_are_executing(const hpffi_node_set *set)
{
    const hpffi_node_set *executing = hpffi_set_of(HPFF_EXECUTING_NODES);

    for (int n = 0; set != executing && executing->count < hpff_ranks() && n < set->count; n++)
        if (hpffi_position_in(executing, set->rank[n]) < 0)
            return false;
    return true;
}

hpff_key hpff_executing_among(hpff_key set)
{
    const hpffi_node_set *nodes = hpffi_set_of(set);
    int count = 0;

    if (hpffi_are_executing(nodes))
        return set;
    int *ranks = hpffi_allocate((size_t)nodes->count * sizeof *ranks);
    for (int n = 0; n < nodes->count; n++)
        if (hpffi_position_in(hpffi_set_of(HPFF_EXECUTING_NODES), nodes->rank[n]) >= 0)
            ranks[count++] = nodes->rank[n];
    nodes = hpffi_set_with(count, ranks);
    free(ranks);
    return (hpff_key)nodes;
}

bool hpff_begin_task(hpff_key set)
{
    hpffi_node_set *nodes = hpffi_set_of(set);

    if (nodes->own < 0)
        return false;
    if (task_count == MOST_TASKS)
        hpffi_fail("tasks are nested over %d deep", MOST_TASKS);
    tasks[task_count++] = nodes;
    return true;
}

bool hpff_next_task(hpff_key set)
{
    hpffi_node_set *nodes = hpffi_set_of(set);

    if (nodes->own >= 0)
        tasks[task_count - 1] = nodes;
    return nodes->own >= 0;
}

void hpff_end_task(void)
{
    task_count--;
}

hpf_context *hpffi_set_context(hpffi_node_set *set)
{
    const hpffi_node_set *all = all_nodes();
    MPI_Group everyone, members;

    if (set->context)
        return set->context;
    MPI_Comm_group(all->comm, &everyone);
    MPI_Group_incl(everyone, set->count, set->rank, &members);
    MPI_Comm_create_group(all->comm, members, 0, &set->comm);
    MPI_Group_free(&members);
    MPI_Group_free(&everyone);
    hpffi_check(
        hpf_init(set->comm, &(hpf_context_options){.errors = HPF_ERRORS_RETURN}, &set->context));
    *last_opened = set;
    last_opened = &set->next_opened;
    return set->context;
}

/* Sets may overlap, but all nodes opened theirs in one order. */
void hpffi_close_sets(void)
{
    for (; first_opened; first_opened = first_opened->next_opened) {
        hpffi_check(hpf_finalize(&first_opened->context));
        MPI_Comm_free(&first_opened->comm);
    }
}

int hpff_node_number(void)
{
    return hpffi_set_of(HPFF_EXECUTING_NODES)->own + 1;
}

int hpff_node_count(void)
{
    return hpffi_set_of(HPFF_EXECUTING_NODES)->count;
}

int hpff_node_comm(void)
{
    hpffi_node_set *set = hpffi_set_of(HPFF_EXECUTING_NODES);

    hpffi_set_context(set);
    return MPI_Comm_c2f(set->comm);
}

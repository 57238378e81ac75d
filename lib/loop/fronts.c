/* Lamport's hyperplanes. From the innermost dimension of the serial nest outwards, each gets a
 * weight so large that one step along it outweighs all steps back along those within it. */
#include "loop/fronts.h"

#include "loop/subscripts.h"

typedef struct {
    const hpfi_declaration *declaration;
    int levels, nest[HPF_MAX_DIMS]; /* the ordered and whole dimensions, innermost first */
    unsigned crossed;               /* a bit for each dimension */
    /* By level: the most that a dependence carried by the first goes back along the second. */
    hpf_index back[HPF_MAX_DIMS][HPF_MAX_DIMS];
} analysis;

static bool holds_zero(hpfi_span span)
{
    return span.first <= 0 && hpfi_span_last(span) >= 0;
}

/* How far distances go in one direction, which is 1 or -1 in the sense of the dimension's order. */
static hpf_index reach(const hpfi_declaration *declaration, const hpfi_cells *distances, int d,
                       int direction)
{
    const hpfi_span span = distances->span[d];
    const bool upwards = (declaration->order[d] < 0) == (direction < 0);

    return hpfi_min(upwards ? hpfi_span_last(span) : -span.first, declaration->section[d].count);
}

static void add_carried(analysis *a, const hpfi_cells *distances, int level, int direction)
{
    const hpfi_declaration *declaration = a->declaration;

    a->crossed |= 1U << a->nest[level];
    for (int inner = 0; inner < level; inner++) {
        const int d = a->nest[inner];
        const hpf_index with = reach(declaration, distances, d, direction);
        const hpf_index against = reach(declaration, distances, d, -direction);
        /* On the way back the orders turn round, but a whole dimension still ascends. */
        const bool both_ways = declaration->returns && !declaration->order[d];
        a->crossed |= (unsigned)(with > 0 || against > 0) << d;
        a->back[level][inner] =
            hpfi_max(a->back[level][inner], both_ways ? hpfi_max(with, against) : against);
    }
}

/* Iterations at any of these distances from each other may touch one cell. */
static void add_distances(analysis *a, const hpfi_cells *distances)
{
    const hpfi_declaration *declaration = a->declaration;

    for (int d = 0; d < declaration->ndims; d++)
        if (!declaration->order[d] && !declaration->whole[d] && !holds_zero(distances->span[d]))
            return;
    for (int level = a->levels; level-- > 0;) {
        for (int direction = -1; direction <= 1; direction += 2)
            if (reach(declaration, distances, a->nest[level], direction) > 0)
                add_carried(a, distances, level, direction);
        if (!holds_zero(distances->span[a->nest[level]]))
            return;
    }
}

static void add_any_distance(analysis *a, unsigned dimensions)
{
    hpfi_cells distances = {0};

    for (int d = 0; d < a->declaration->ndims; d++) {
        const hpf_index far = dimensions >> d & 1 ? a->declaration->section[d].count : 0;
        distances.span[d] = hpfi_span_between(-far, far);
    }
    add_distances(a, &distances);
}

static void add_offsets(analysis *a, const hpfi_cells *stored, const hpfi_vector *touched)
{
    HPFI_FOR_CELLS(offsets, touched) {
        hpfi_cells distances = {0};
        for (int d = 0; d < a->declaration->ndims; d++)
            distances.span[d] =
                hpfi_span_between(offsets->span[d].first - hpfi_span_last(stored->span[d]),
                                  hpfi_span_last(offsets->span[d]) - stored->span[d].first);
        add_distances(a, &distances);
    }
}

static void add_pair(analysis *a, int store, int other)
{
    const hpfi_declaration *declaration = a->declaration;
    const hpfi_declared_use *storing = &declaration->use[store], *use = &declaration->use[other];
    const hpf_array *array = declaration->array[store];
    hpfi_cells own = {0};

    if (use->copied || hpfi_storage_owner(array) != hpfi_storage_owner(declaration->array[other]))
        return;
    if (storing->anywhere || use->anywhere || array != declaration->array[other]) {
        add_any_distance(a, ~0U);
    } else if (hpfi_uses_shift_alike(storing, use)) {
        for (int d = 0; d < declaration->ndims; d++)
            own.span[d] = hpfi_span_between(0, 0);
        add_offsets(a, hpfi_use_stores_in_place(declaration, store) ? &own : &storing->reach,
                    &use->offsets);
    }
}

static struct hpf_fronts weigh(const analysis *a)
{
    struct hpf_fronts fronts = {.innermost = -1, .forward_only = true};

    for (int level = 0; level < a->levels; level++) {
        const int d = a->nest[level];
        if (!(a->crossed >> d & 1))
            continue;
        fronts.innermost = fronts.innermost < 0 ? d : fronts.innermost;
        fronts.weight[d] = 1;
        for (int inner = 0; inner < level; inner++) {
            fronts.weight[d] += a->back[level][inner] * fronts.weight[a->nest[inner]];
            fronts.forward_only &= a->back[level][inner] == 0 || a->nest[inner] == fronts.innermost;
        }
    }
    return fronts;
}

struct hpf_fronts hpfi_fronts_of(const hpfi_declaration *declaration)
{
    analysis a = {.declaration = declaration};

    for (int ordered = 0; ordered < 2; ordered++)
        for (int position = 0; position < declaration->ndims; position++) {
            const int d = declaration->by_speed[position];
            if (ordered ? declaration->order[d] : declaration->whole[d] && !declaration->order[d])
                a.nest[a.levels++] = d;
        }
    for (int u = 0; a.levels > 0 && u < declaration->uses; u++)
        for (int v = 0; declaration->use[u].access != HPF_READ && v < declaration->uses; v++)
            add_pair(&a, u, v);
    add_any_distance(&a, declaration->carries);
    return weigh(&a);
}

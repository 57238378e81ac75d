/* Balancing a grid of blocks. One dimension is cut best while the others' cuts are held, in turn,
 * until that gains nothing. The weights are added as integers, so the cuts do not depend on where
 * the weights are now. */
#include "ops/move/balance.h"

#include "comm/collective.h"
#include "map/partition.h"
#include "ops/scratch.h"

#include <math.h>
#include <string.h>

/* Every rank holds a table of sums, so a dimension that would make it larger is cut in steps. */
enum { MOST_SUMS = 1 << 20, LEAST_ITEMS_PER_PART = 64, MOST_ROUNDS = 8 };

/* A dimension of the template that is to be cut anew. */
typedef struct {
    int template_dim, dim, parts;
    hpf_index step, items; /* an item is `step` indices of the template */
    hpf_index *item;       /* of each local index of the weights */
    hpf_index *place;      /* what each local index adds to a position in the table */
    hpf_index *cut;
} axis;

typedef struct {
    hpfi_scratch work;
    const hpf_array *given;
    hpfi_operand weights; /* of HPF_DOUBLE or HPF_BOOL, on the host */
    double largest;
    int exponent; /* a weight times this power of two is added */
    int axes;
    axis axis[HPF_MAX_DIMS];
    int64_t *table;
} balancing;

typedef void weight_visitor(balancing *state, const hpf_index local[], double weight);

static void visit_weights(balancing *state, weight_visitor *visit)
{
    const hpf_array *array = state->weights.array;
    const hpf_view *view = &array->view;
    hpf_index local[HPF_MAX_DIMS] = {0}, offset = 0;
    bool more = view->primary;

    for (int d = 0; d < view->ndims; d++)
        more &= view->count[d] > 0;
    while (more) {
        if (array->element.type == HPF_BOOL)
            visit(state, local, ((const uint8_t *)view->data)[offset] != 0);
        else
            visit(state, local, ((const double *)view->data)[offset]);
        more = false;
        for (int position = 0; !more && position < view->ndims; position++) {
            const int d = hpfi_array_dim_by_speed(array, position);
            more = ++local[d] < view->count[d];
            offset += more ? view->stride[d] : (1 - local[d]) * view->stride[d];
            local[d] = more ? local[d] : 0;
        }
    }
}

static void check_weight(balancing *state, const hpf_index local[], double weight)
{
    (void)local;
    if (isfinite(weight) && weight >= 0)
        state->largest = fmax(state->largest, weight);
    else if (state->work.status == HPF_SUCCESS)
        state->work.status = HPFI_FAIL(
            HPF_ERR_ARG, "%s holds the weight %g, but weights must be finite and not negative",
            state->given->label, weight);
}

static void larger(void *earlier, const void *later, const void *argument)
{
    (void)argument;
    *(double *)earlier = fmax(*(double *)earlier, *(const double *)later);
}

/* The power of two that leaves the most digits while the sum of all stays within 2^62. */
static hpf_status choose_scale(balancing *state)
{
    int of_largest = 0, of_count = 0;

    visit_weights(state, check_weight);
    HPFI_PASS(hpfi_scratch_agree(&state->work));
    HPFI_PASS(
        hpfi_allreduce(state->work.group, &state->largest, sizeof state->largest, larger, NULL));
    frexp(state->largest, &of_largest);
    frexp((double)state->weights.elements, &of_count);
    state->exponent = 61 - of_largest - of_count;
    return HPF_SUCCESS;
}

static hpf_index strips_beside(const balancing *state, const axis *cut_now)
{
    hpf_index strips = 1;

    for (const axis *other = state->axis; other < state->axis + state->axes; other++)
        strips *= other == cut_now ? 1 : other->parts;
    return strips;
}

static void list_axes(balancing *state)
{
    const hpfi_map *map = state->given->map;

    for (int t = 0; t < map->root->ndims; t++)
        if (map->root->dim[t].parts > 1 && map->alignment.with[t].kind == HPF_ALIGN_DIM)
            state->axis[state->axes++] = (axis){.template_dim = t,
                                                .dim = map->alignment.with[t].dim,
                                                .parts = map->root->dim[t].parts};
}

static hpf_status allocate(balancing *state)
{
    const hpfi_map *map = state->given->map;
    hpf_index sums = 0;

    for (axis *a = state->axis; a < state->axis + state->axes; a++) {
        const hpf_index extent = map->root->dim[a->template_dim].extent;
        const hpf_index strips = strips_beside(state, a);
        const hpf_index count = state->weights.array->view.count[a->dim];
        a->step =
            hpfi_ceil_div(hpfi_max(extent, 1),
                          hpfi_max(MOST_SUMS / strips, (hpf_index)LEAST_ITEMS_PER_PART * a->parts));
        a->items = hpfi_ceil_div(extent, a->step);
        a->item = hpfi_scratch_buffer(&state->work, count, sizeof *a->item);
        a->place = hpfi_scratch_buffer(&state->work, count, sizeof *a->place);
        a->cut = hpfi_scratch_buffer(&state->work, a->parts + 1, sizeof *a->cut);
        sums = hpfi_max(sums, (a->items + 1) * strips);
    }
    state->table = hpfi_scratch_buffer(&state->work, sums, sizeof *state->table);
    return hpfi_scratch_agree(&state->work);
}

static void find_items(const balancing *state, const axis *a)
{
    const hpfi_map *map = state->given->map;
    const hpfi_span cells = map->alignment.with[a->template_dim].cells;
    const hpf_index first = cells.first - map->root->dim[a->template_dim].lo;

    for (hpf_index l = 0; l < state->weights.array->view.count[a->dim]; l++)
        a->item[l] =
            (first + hpfi_operand_position(&state->weights, a->dim, l) * cells.step) / a->step;
}

static void add_weight(balancing *state, const hpf_index local[], double weight)
{
    hpf_index position = 0;

    for (const axis *a = state->axis; a < state->axis + state->axes; a++)
        position += a->place[local[a->dim]];
    state->table[position] += llround(ldexp(weight, state->exponent));
}

static void add_sums(void *earlier, const void *later, const void *count)
{
    for (hpf_index i = 0; i < *(const hpf_index *)count; i++)
        ((int64_t *)earlier)[i] += ((const int64_t *)later)[i];
}

/* Cut one axis for the blocks that the others' cuts make, or if they have none, for whole planes.
 */
static hpf_status cut_axis(balancing *state, axis *cut_now, bool others_are_cut, int64_t *heaviest)
{
    const hpf_index strips = others_are_cut ? strips_beside(state, cut_now) : 1;
    const hpf_index sums = (cut_now->items + 1) * strips;
    hpf_index stride = others_are_cut;

    for (const axis *a = state->axis; a < state->axis + state->axes; a++) {
        for (hpf_index l = 0; l < state->weights.array->view.count[a->dim]; l++)
            if (a == cut_now)
                a->place[l] = (a->item[l] + 1) * strips;
            else
                a->place[l] =
                    stride ? stride * hpfi_count_less(a->cut + 1, a->parts, a->item[l] + 1) : 0;
        stride *= a == cut_now ? 1 : a->parts;
    }
    memset(state->table, 0, (size_t)sums * sizeof *state->table);
    visit_weights(state, add_weight);
    HPFI_PASS(hpfi_allreduce(state->work.group, state->table, (size_t)sums * sizeof *state->table,
                             add_sums, &sums));
    for (hpf_index i = strips; i < sums; i++)
        state->table[i] += state->table[i - strips];
    *heaviest = hpfi_partition(&(hpfi_strips){cut_now->items, strips, state->table}, cut_now->parts,
                               cut_now->cut);
    return HPF_SUCCESS;
}

static hpf_status cut_axes(balancing *state)
{
    int64_t heaviest = 0, best = INT64_MAX;
    int without_gain = 0;

    for (axis *a = state->axis; a < state->axis + state->axes; a++)
        find_items(state, a);
    for (axis *a = state->axis; a < state->axis + state->axes; a++)
        HPFI_PASS(cut_axis(state, a, false, &heaviest));
    for (int n = 0; state->axes > 1 && without_gain < state->axes && n < MOST_ROUNDS * state->axes;
         n++) {
        HPFI_PASS(cut_axis(state, &state->axis[n % state->axes], true, &heaviest));
        without_gain = heaviest < best ? 0 : without_gain + 1;
        best = heaviest;
    }
    return HPF_SUCCESS;
}

static hpf_dim_format format_of(const hpfi_template_dim *dim)
{
    const bool has_block = dim->format == HPF_BLOCK || dim->format == HPF_CYCLIC;

    if (dim->directory)
        return (hpf_dim_format){.format = HPF_BLOCK, .parts = dim->parts};
    return (hpf_dim_format){.format = dim->format,
                            .parts = dim->parts,
                            .block = has_block ? dim->block : 0,
                            .first = dim->first,
                            .sizes = dim->sizes,
                            .owners = dim->owners};
}

static hpf_status make_map(balancing *state, hpfi_map **map)
{
    const hpfi_template *root = state->given->map->root;
    hpf_distribution distribution = {.rank_count = root->members.count};
    hpf_bounds bounds[HPF_MAX_DIMS];
    int *ranks = hpfi_scratch_buffer(&state->work, root->members.count, sizeof *ranks);

    HPFI_PASS(hpfi_scratch_agree(&state->work));
    for (int position = 0; position < root->members.count; position++)
        ranks[position] = hpfi_rank_list_at(&root->members, position);
    distribution.ranks = ranks;
    for (int t = 0; t < root->ndims; t++) {
        bounds[t] = (hpf_bounds){root->dim[t].lo, root->dim[t].lo + root->dim[t].extent - 1};
        distribution.dim[t] = format_of(&root->dim[t]);
    }
    for (const axis *a = state->axis; a < state->axis + state->axes; a++) {
        hpf_index *sizes = a->cut; /* the last may pass the extent, as GEN_BLOCK allows */
        for (int p = 0; p < a->parts; p++)
            sizes[p] = (a->cut[p + 1] - a->cut[p]) * a->step;
        distribution.dim[a->template_dim] =
            (hpf_dim_format){.format = HPF_GEN_BLOCK, .parts = a->parts, .sizes = sizes};
    }
    return hpfi_map_create_struct(root->ranks, root->ndims, bounds, &distribution, map);
}

static hpf_status balance(balancing *state, hpfi_map **map)
{
    const bool is_mask = hpfi_type_is_logical(state->given->element.type);
    const hpfi_element element =
        is_mask ? HPFI_BOOLEAN : (hpfi_element){HPF_DOUBLE, sizeof(double)};

    HPFI_PASS(hpfi_operand_make(state->given, NULL, &state->weights));
    if (state->weights.elements > 0)
        HPFI_PASS(hpfi_scratch_place(&state->work, &state->weights, NULL, element, HPFI_READ,
                                     &state->weights));
    HPFI_PASS(choose_scale(state));
    list_axes(state);
    HPFI_PASS(allocate(state));
    HPFI_PASS(cut_axes(state));
    return make_map(state, map);
}

hpf_status hpfi_map_balance(const hpf_array *weights, hpfi_map **map)
{
    const hpf_type type = weights->element.type;
    balancing state = {.given = weights};
    hpf_status status = HPF_SUCCESS;

    if (!hpfi_type_is_ordered(type) && !hpfi_type_is_logical(type))
        status = HPFI_FAIL(HPF_ERR_ARG, "%s is of %s, but weights must be integer, real or logical",
                           weights->label, hpfi_type_name(type));
    HPFI_PASS(hpfi_agree_on(weights->group, status, (uint64_t)weights->serial, "weights"));
    hpfi_scratch_open(&state.work, weights->group);
    return hpfi_scratch_close(&state.work, balance(&state, map));
}

/* Packed boxes, in which a nest runs along the storage and looks its global indices up in tables:
 * for CYCLIC and INDIRECT dimensions, and for rows so short that many are best joined into one. */
#include "loop/boxes/boxes.h"

#include <stdatomic.h>
#include <stdio.h>

/* A box has at most LONGEST positions in a dimension. Runs of LONG_RUN iterations need no help. */
enum { LONGEST = 8192, LONG_RUN = 2048, SHORT_ROW = 8, FEWEST_ROWS = 16 };

/* For each position in a joined row: that in its own row, and the row's number. */
typedef struct {
    int32_t along[LONGEST], row[LONGEST];
} joined_rows;

/* With a length of 1, these are zeros and the identity. */
static const joined_rows *rows_of_length(hpf_index length)
{
    static joined_rows tables[SHORT_ROW];
    static atomic_bool ready[SHORT_ROW];
    joined_rows *table = &tables[length - 1];

    if (atomic_load_explicit(&ready[length - 1], memory_order_acquire))
        return table;
#pragma omp critical(hpfi_joined_rows)
    if (!atomic_load(&ready[length - 1])) {
        for (int32_t n = 0; n < LONGEST; n++) {
            table->along[n] = n % (int32_t)length;
            table->row[n] = n / (int32_t)length;
        }
        atomic_store(&ready[length - 1], true);
    }
    return table;
}

static struct hpf_nest_axis plain_axis(hpf_index first, hpf_index count)
{
    const joined_rows *single = rows_of_length(1);
    return (struct hpf_nest_axis){first, first + count - 1, first, single->row, single->along};
}

/* A nest moves all fields of its own rank to its positions, and no others. */
static bool fields_can_be_packed(const hpfi_kernel_caller *caller)
{
    const hpfi_declaration *declaration = caller->declaration;

    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_map *map = declaration->array[u]->map;
        if (map->ndims == declaration->ndims && !(caller->aligned >> u & 1))
            return false;
        for (int d = 0; map->ndims != declaration->ndims && d < map->ndims; d++)
            if (!map->dim[d].contiguous && declaration->use[u].follows[d] >= 0 &&
                !hpfi_use_is_private(&declaration->use[u]))
                return false;
    }
    return true;
}

static bool nests_can_be_packed(const hpfi_kernel_caller *caller)
{
    const hpfi_declaration *declaration = caller->declaration;

    return caller->place->holds && !caller->box.device && !caller->box.by_terms &&
           !declaration->ordered && declaration->ndims <= HPFI_NEST_DIMS &&
           !declaration->whole[declaration->by_speed[0]];
}

/* Set all but `index`, and return its length. */
static hpf_index measure_table(const hpfi_dim *dim, int part, hpfi_index_table *table)
{
    const hpf_index count = hpfi_dim_count(dim, part);
    const hpf_index advance = hpfi_dim_period(dim, (hpfi_span){dim->lo, dim->extent, 1});
    const hpf_index period =
        advance ? hpfi_dim_count_in(dim, part, (hpfi_span){dim->lo, advance, 1}) : 0;

    *table = (hpfi_index_table){NULL, hpfi_dim_first(dim, part), period ? period : count, advance};
    return hpfi_min(count, table->period + LONGEST);
}

hpfi_index_table *hpfi_index_tables_create(const hpfi_kernel_caller *caller)
{
    const hpfi_map *home = caller->home;
    hpfi_index_table measured[HPFI_NEST_DIMS] = {0};
    hpf_index length[HPFI_NEST_DIMS] = {0}, entries = 0;
    double run = 1;

    if (caller->solid || !nests_can_be_packed(caller) || !fields_can_be_packed(caller))
        return NULL;
    for (int d = 0; d < home->ndims; d++) {
        const hpfi_dim *dim = &home->dim[d];
        const int part = caller->place->part[d];
        if (dim->contiguous) {
            run *= (double)hpfi_min(hpfi_dim_count(dim, part), caller->section[d].count);
            continue;
        }
        if (caller->section[d].step != 1 || hpfi_dim_count(dim, part) == 0)
            return NULL;
        entries += length[d] = measure_table(dim, part, &measured[d]);
        if (hpfi_dim_global(dim, part, length[d] - 1) - dim->lo > INT32_MAX)
            return NULL;
        run *= dim->kind == HPFI_DIM_CYCLIC
                   ? (double)hpfi_max(dim->rule.block / dim->rule.stride, 1)
                   : 1;
    }
    if (entries == 0 || run >= LONG_RUN)
        return NULL;
    hpfi_index_table *tables = hpfi_calloc(sizeof measured + (size_t)entries * sizeof(int32_t), 1);
    int32_t *next = tables ? (int32_t *)(tables + HPFI_NEST_DIMS) : NULL;

    for (int d = 0; tables && d < home->ndims; next += length[d++]) {
        tables[d] = measured[d];
        tables[d].index = next;
        for (hpf_index n = 0; n < length[d]; n++)
            next[n] = (int32_t)(n < tables[d].period
                                    ? hpfi_dim_global(&home->dim[d], caller->place->part[d], n) -
                                          home->dim[d].lo
                                    : next[n - tables[d].period] + tables[d].advance);
    }
    return tables;
}

/* False if the kernel has not run packed nests alone. */
static bool call_packed_nests(const hpfi_kernel_caller *caller, const hpf_box *box)
{
    box->nest->entered = false;
    box->nest->forms = box->nest->form = HPFI_PACKED;
    hpfi_call_box(caller, box);
    return box->nest->entered && box->nest->forms == HPFI_PACKED;
}

static void pack(const hpfi_kernel_caller *caller, const hpfi_cells *cells, const hpf_box *box,
                 int position)
{
    if (position < 0) {
        if (!call_packed_nests(caller, box) && box->nest->entered) {
            fprintf(stderr, "libhpfrt: a kernel chooses its nests differently from box to box; let "
                            "the choice depend only on its argument and the step\n");
            abort();
        }
        return;
    }
    const int d = caller->declaration->by_speed[position];
    const hpfi_index_table *table = &caller->tables[d];
    const hpfi_span span = cells->span[d];
    const hpf_index most = span.step == 1 ? LONGEST : 1;

    for (hpf_index done = 0; done < span.count; done += most) {
        struct hpf_nest_axis *axis = &box->nest->axis[d];
        *axis = plain_axis(span.first + done * span.step, hpfi_min(most, span.count - done));
        if (table->period > 0) {
            const hpf_index local = axis->first - table->first;
            axis->base = caller->home->dim[d].lo + local / table->period * table->advance;
            axis->index = table->index + local % table->period;
        }
        pack(caller, cells, box, position - 1);
    }
}

void hpfi_call_packed(const hpfi_kernel_caller *caller, const hpfi_cells *cells, hpf_box *box)
{
    struct hpf_nest nest;
    hpf_box packed = *box;

    nest.fastest = caller->declaration->by_speed[0];
    nest.plain_rows = caller->tables[nest.fastest].period == 0;
    packed.nest = &nest;
    /* No index can stand for a packed box, and a nest that cannot be packed must not run. */
    for (int d = 0; d < box->ndims; d++)
        packed.hi[d] = packed.lo[d] - 1;
    pack(caller, cells, &packed, box->ndims - 1);
}

bool hpfi_has_short_rows(const hpfi_kernel_caller *caller)
{
    const hpfi_declaration *declaration = caller->declaration;

    if (!caller->solid || declaration->ndims < 2 || !nests_can_be_packed(caller))
        return false;
    const int second = declaration->by_speed[1];
    return hpfi_dim_count(&caller->home->dim[declaration->by_speed[0]],
                          caller->place->part[declaration->by_speed[0]]) <= SHORT_ROW &&
           !declaration->whole[second];
}

/* Joined rows must be adjacent in every field of the nest's rank. */
static bool rows_are_adjacent(const hpf_box *box, int fastest, int second)
{
    const hpf_index length = box->hi[fastest] - box->lo[fastest] + 1;

    for (const hpf_field *field = box->field; field < box->field + box->fields; field++)
        if (field->ndims == box->ndims &&
            (field->stride[fastest] != 1 || field->stride[second] != length))
            return false;
    return length <= SHORT_ROW && box->hi[second] - box->lo[second] >= FEWEST_ROWS;
}

/* A joined row has the addresses that its rows have, so any access is right in it. */
void hpfi_call_joined(const hpfi_kernel_caller *caller, hpf_box *box)
{
    const int *by_speed = caller->declaration->by_speed, fastest = by_speed[0],
              second = by_speed[1];
    const hpf_index length = box->hi[fastest] - box->lo[fastest] + 1, last = box->hi[second];
    bool joins = rows_are_adjacent(box, fastest, second);
    struct hpf_nest nest;

    for (int position = 2; position < box->ndims; position++) {
        const int d = by_speed[position];
        nest.axis[d] = plain_axis(box->lo[d], box->hi[d] - box->lo[d] + 1);
        joins &= box->hi[d] - box->lo[d] < LONGEST;
    }
    nest.fastest = fastest;
    nest.plain_rows = false;
    box->nest = &nest;
    for (; joins && box->lo[second] <= last; box->lo[second] = box->hi[second] + 1) {
        const joined_rows *table = rows_of_length(length);
        const hpf_index rows = hpfi_min(LONGEST / length, last - box->lo[second] + 1);
        const hpf_index first = box->lo[fastest];
        box->hi[second] = box->lo[second] + rows - 1;
        nest.axis[fastest] = (struct hpf_nest_axis){first, first + rows * length - 1, first,
                                                    table->along, table->row};
        nest.axis[second] = plain_axis(box->lo[second], 1);
        joins = call_packed_nests(caller, box);
    }
    box->nest = NULL;
    box->hi[second] = last;
    if (box->lo[second] <= last)
        hpfi_call_box(caller, box);
}

/* "(format, ...) [ONTO (parts, ...)] [RANKS (rank or triplet, ...)]" */
#include "map/scanner.h"
#include "map/span.h"
#include "map/template.h"

#include <inttypes.h>
#include <limits.h>

typedef struct {
    int ranks, ndims;
    const hpf_bounds *bounds;
    hpf_distribution result;
    hpfi_vector tables[HPF_MAX_DIMS]; /* sizes or owners */
    int axes, dim_of_axis[HPF_MAX_DIMS];
    hpfi_vector triplets; /* hpfi_rank_list */
    hpf_index listed;     /* ranks in all of those */
    int *members;
} reading;

static hpf_status read_size(hpfi_scanner *scanner, hpf_index before, void *sizes)
{
    hpf_index size = 0;

    if (before == INT_MAX)
        return hpfi_scan_expected(scanner, "no more sizes than there can be ranks");
    HPFI_PASS(hpfi_scan_integer(scanner, "a GEN_BLOCK size", 0, HPFI_INDEX_LIMIT, &size));
    return HPFI_PUSH(sizes, &size);
}

static hpf_status read_int(hpfi_scanner *scanner, const char *what, int least, int most, int *value)
{
    hpf_index wide = 0;

    HPFI_PASS(hpfi_scan_integer(scanner, what, least, most, &wide));
    *value = (int)wide;
    return HPF_SUCCESS;
}

static hpf_status read_owner(hpfi_scanner *scanner, hpf_index before, void *owners)
{
    int owner = 0;

    (void)before;
    HPFI_PASS(read_int(scanner, "an INDIRECT owner", 0, INT_MAX, &owner));
    return HPFI_PUSH(owners, &owner);
}

/* The optional "(m)" of BLOCK, or "(m[, FIRST=c])" of CYCLIC. */
static hpf_status read_block(hpfi_scanner *scanner, hpf_dim_format *format)
{
    if (!hpfi_scan_sign(scanner, '('))
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_scan_integer(scanner, "a block size", 1, HPFI_INDEX_LIMIT, &format->block));
    if (format->format == HPF_CYCLIC && hpfi_scan_sign(scanner, ',')) {
        if (!hpfi_scan_word(scanner, "FIRST"))
            return hpfi_scan_expected(scanner, "FIRST=");
        HPFI_PASS(hpfi_scan_expect(scanner, '='));
        HPFI_PASS(read_int(scanner, "a grid coordinate", 0, INT_MAX, &format->first));
    }
    return hpfi_scan_expect(scanner, ')');
}

static hpf_status read_table(hpfi_scanner *scanner, reading *state, int d)
{
    hpf_dim_format *format = &state->result.dim[d];
    const hpf_index extent = hpfi_bounds_extent(state->bounds[d]);
    const bool sizes = format->format == HPF_GEN_BLOCK;
    const char *start = scanner->at;
    hpf_index count = 0;

    HPFI_PASS(hpfi_scan_list(scanner, sizes ? read_size : read_owner, &state->tables[d], &count));
    if (sizes) {
        format->sizes = state->tables[d].items;
        format->parts = (int)count;
        return count > 0 ? HPF_SUCCESS
                         : HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG, "GEN_BLOCK has no sizes");
    }
    format->owners = state->tables[d].items;
    if (count != extent)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "INDIRECT has %" PRId64 " owners for the %" PRId64
                              " indices of the %s dimension",
                              count, extent, hpfi_ordinal(d));
    return HPF_SUCCESS;
}

static hpf_status read_format(hpfi_scanner *scanner, hpf_index before, void *argument)
{
    reading *state = argument;
    const int d = (int)before;

    if (d == state->ndims)
        return HPFI_SCAN_FAIL(scanner, scanner->at, HPF_ERR_ARG,
                              "more formats than dimensions, of which the map has %d", d);
    if (hpfi_scan_sign(scanner, '*'))
        return HPF_SUCCESS;
    for (hpf_format format = HPF_BLOCK; format <= HPF_INDIRECT; format++) {
        if (!hpfi_scan_word(scanner, hpfi_format_name(format)))
            continue;
        state->result.dim[d].format = format;
        state->dim_of_axis[state->axes++] = d;
        if (format == HPF_GEN_BLOCK || format == HPF_INDIRECT)
            return read_table(scanner, state, d);
        return format == HPF_BALANCED ? HPF_SUCCESS : read_block(scanner, &state->result.dim[d]);
    }
    return hpfi_scan_expected(scanner, "*, BLOCK, BALANCED, CYCLIC, GEN_BLOCK or INDIRECT");
}

static hpf_status read_axis(hpfi_scanner *scanner, hpf_index before, void *argument)
{
    reading *state = argument;
    const char *start = scanner->at;
    int parts = 0;

    if (before == state->axes)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "more grid axes than formats other than *, of which there are %d",
                              state->axes);
    if (hpfi_scan_sign(scanner, '*'))
        return HPF_SUCCESS;
    HPFI_PASS(read_int(scanner, "a grid extent", 1, INT_MAX, &parts));
    hpf_dim_format *format = &state->result.dim[state->dim_of_axis[before]];
    if (format->format == HPF_GEN_BLOCK && format->parts != parts)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "the grid extent is %d, but GEN_BLOCK has %d sizes", parts,
                              format->parts);
    format->parts = parts;
    return HPF_SUCCESS;
}

/* "r" or "[lo]:[hi][:step]". As in Fortran, `hi` need not be reached. */
static hpf_status read_triplet(hpfi_scanner *scanner, hpf_index before, void *argument)
{
    reading *state = argument;
    const char *start = scanner->at;
    int lo = 0, hi = state->ranks - 1, step = 1;

    (void)before;
    if (*scanner->at != ':')
        HPFI_PASS(read_int(scanner, "a rank", 0, state->ranks - 1, &lo));
    if (!hpfi_scan_sign(scanner, ':'))
        hi = lo;
    else if (*scanner->at != ':' && *scanner->at != ',' && *scanner->at != ')')
        HPFI_PASS(read_int(scanner, "a rank", 0, INT_MAX, &hi));
    if (hpfi_scan_sign(scanner, ':'))
        HPFI_PASS(read_int(scanner, "a step", -INT_MAX, INT_MAX, &step));
    if (step == 0)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG, "the triplet's step is 0");

    const hpf_index count = hpfi_max(hpfi_floor_div(hi - lo, step) + 1, 0);
    if (count == 0)
        return HPF_SUCCESS;
    if (lo + (count - 1) * step >= state->ranks)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "the triplet reaches rank %" PRId64 ", but ranks run from 0 to %d",
                              lo + (count - 1) * step, state->ranks - 1);
    state->listed += count;
    if (state->listed > state->ranks)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "a rank is listed twice, as there are only %d", state->ranks);
    const hpfi_rank_list triplet = hpfi_rank_list_spaced(lo, (int)count, step);
    return HPFI_PUSH(&state->triplets, &triplet);
}

static hpf_status read_text(hpfi_scanner *scanner, reading *state)
{
    const char *start = scanner->at, *may_follow = "ONTO, RANKS or the end";
    hpf_index count = 0;

    HPFI_PASS(hpfi_scan_list(scanner, read_format, state, &count));
    if (count < state->ndims)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "the map has %d dimensions, but formats for only %d", state->ndims,
                              (int)count);
    if (hpfi_scan_word(scanner, "ONTO")) {
        start = scanner->at;
        may_follow = "RANKS or the end";
        HPFI_PASS(hpfi_scan_list(scanner, read_axis, state, &count));
        if (count < state->axes)
            return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                                  "there are %d formats other than *, but grid axes for only %d",
                                  state->axes, (int)count);
    }
    if (hpfi_scan_word(scanner, "RANKS")) {
        start = scanner->at;
        may_follow = "the end";
        HPFI_PASS(hpfi_scan_list(scanner, read_triplet, state, &count));
        if (state->listed == 0)
            return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG, "RANKS names no rank");
    }
    return *scanner->at == '\0' ? HPF_SUCCESS : hpfi_scan_expected(scanner, may_follow);
}

static hpf_status list_members(reading *state)
{
    const hpfi_rank_list *triplets = state->triplets.items;

    HPFI_PASS(HPFI_ALLOC(state->members, state->listed));
    state->result.ranks = state->members;
    for (size_t t = 0; t < state->triplets.count; t++)
        for (int i = 0; i < triplets[t].count; i++)
            state->members[state->result.rank_count++] = hpfi_rank_list_at(&triplets[t], i);
    return HPF_SUCCESS;
}

hpf_status hpfi_template_parse(int ranks, int ndims, const hpf_bounds bounds[], const char *text,
                               hpfi_template **made)
{
    reading state = {.ranks = ranks, .ndims = ndims, .bounds = bounds};
    hpfi_scanner scanner;
    hpf_status status;

    *made = NULL;
    HPFI_PASS(hpfi_bounds_check(ndims, bounds));
    HPFI_PASS(hpfi_scan_begin(&scanner, "distribution", text));
    HPFI_TRY(read_text(&scanner, &state));
    if (state.triplets.count > 1)
        HPFI_TRY(list_members(&state));
    status = hpfi_template_create(ranks, ndims, bounds, &state.result,
                                  state.triplets.count == 1 ? state.triplets.items : NULL, made);
done:
    for (int d = 0; d < ndims; d++)
        hpfi_vector_free(&state.tables[d]);
    hpfi_vector_free(&state.triplets);
    free(state.members);
    return status;
}

/* Reads the text of a use, and that of a loop's colours. */
#include "loop/offsets.h"

#include "hpfrt/halo.h"
#include "loop/affine.h"

#include <inttypes.h>
#include <string.h>

bool hpfi_offsets_mean_anywhere(const char *text)
{
    hpfi_scanner scanner;

    return text && hpfi_scan_begin(&scanner, "offsets", text) == HPF_SUCCESS &&
           hpfi_scan_sign(&scanner, '*') && !*scanner.at;
}

static hpfi_cells cube(hpf_index radius)
{
    hpfi_cells box;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        box.span[d] = hpfi_span_between(-radius, radius);
    return box;
}

static hpf_status read_range(hpfi_scanner *scanner, hpf_index before, void *box)
{
    hpf_index lo = 0;
    hpfi_scanner ahead = *scanner;

    if (hpfi_scan_name(&ahead).length > 0)
        return HPFI_SCAN_FAIL(scanner, scanner->at, HPF_ERR_ARG,
                              "expected an offset; subscripts go in brackets, as in [j, i]");
    HPFI_PASS(
        hpfi_scan_integer(scanner, "an offset", -HPFI_LARGEST_OFFSET, HPFI_LARGEST_OFFSET, &lo));
    hpf_index hi = lo;
    if (hpfi_scan_sign(scanner, ':'))
        HPFI_PASS(hpfi_scan_integer(scanner, "an upper end", lo, HPFI_LARGEST_OFFSET, &hi));
    if (before < HPF_MAX_DIMS)
        ((hpfi_cells *)box)->span[before] = hpfi_span_between(lo, hi);
    return HPF_SUCCESS;
}

static hpf_status read_ranges(hpfi_scanner *scanner, int ndims, hpfi_vector *boxes)
{
    const char *start = scanner->at;
    hpfi_cells box = cube(0);
    hpf_index entries = 0;

    HPFI_PASS(hpfi_scan_list(scanner, read_range, &box, &entries));
    if (entries != ndims)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "a term needs one entry per dimension: %d, not %" PRId64, ndims,
                              entries);
    return HPFI_PUSH(boxes, &box);
}

static hpf_status read_offsets(hpfi_scanner *scanner, int ndims, hpfi_vector *boxes)
{
    hpf_index radius = 0;

    if (*scanner->at == '(')
        return read_ranges(scanner, ndims, boxes);
    const bool star = hpfi_scan_word(scanner, "star");
    if (!star && !hpfi_scan_word(scanner, "box"))
        return hpfi_scan_expected(scanner, "'(', '[', 'star' or 'box'");
    HPFI_PASS(hpfi_scan_expect(scanner, '('));
    HPFI_PASS(hpfi_scan_integer(scanner, "a radius", 0, HPFI_LARGEST_OFFSET, &radius));
    HPFI_PASS(hpfi_scan_expect(scanner, ')'));
    for (int d = 0; d < (star ? ndims : 1); d++) {
        hpfi_cells box = cube(star ? 0 : radius);
        box.span[d] = hpfi_span_between(-radius, radius);
        HPFI_PASS(HPFI_PUSH(boxes, &box));
    }
    return HPF_SUCCESS;
}

static hpf_status read_subscript(hpfi_scanner *scanner, int ndims, const hpfi_dim *dim,
                                 hpfi_affine *first, hpfi_affine *last)
{
    const char *start = scanner->at;

    if (hpfi_scan_sign(scanner, ':')) {
        *first = (hpfi_affine){.shift = dim->lo, .divisor = 1};
        *last = (hpfi_affine){.shift = hpfi_dim_hi(dim), .divisor = 1};
        return HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_scan_affine(scanner, ndims, first));
    *last = *first;
    if (hpfi_scan_sign(scanner, ':'))
        HPFI_PASS(hpfi_scan_affine(scanner, ndims, last));
    if (memcmp(first->scale, last->scale, sizeof first->scale) == 0 &&
        first->divisor == last->divisor && first->shift > last->shift)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG, "the range ends before it begins");
    return HPF_SUCCESS;
}

static hpf_status read_subscripts(hpfi_scanner *scanner, int ndims, const hpfi_map *map,
                                  hpfi_vector *terms)
{
    const char *start = scanner->at;
    hpfi_term term = {0};
    int d = 0;
    bool more;

    HPFI_PASS(hpfi_scan_expect(scanner, '['));
    do {
        HPFI_PASS(read_subscript(scanner, ndims, &map->dim[d], &term.first[d], &term.last[d]));
        more = hpfi_scan_sign(scanner, ',');
    } while (++d < map->ndims && more);
    if (!more)
        HPFI_PASS(hpfi_scan_expect(scanner, ']'));
    if (more || d < map->ndims)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "a term needs one subscript for each of the array's %d dimensions",
                              map->ndims);
    return HPFI_PUSH(terms, &term);
}

static hpf_status begin(hpfi_scanner *scanner, const char *what, const char *text)
{
    if (strnlen(text, HPFI_LONGEST_OFFSETS + 1) > HPFI_LONGEST_OFFSETS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "the %s are longer than %d characters", what,
                         HPFI_LONGEST_OFFSETS);
    return hpfi_scan_begin(scanner, what, text);
}

static hpf_status read_terms(const char *text, int ndims, const hpfi_map *map,
                             hpfi_use_text *parsed)
{
    hpfi_scanner scanner;
    int terms = 0;

    HPFI_PASS(begin(&scanner, "offsets", text));
    parsed->wraps = hpfi_scan_word(&scanner, "wrap");
    do {
        if (++terms > HPF_MAX_OFFSETS)
            return HPFI_FAIL(HPF_ERR_LIMIT, "the offsets have more than %d terms", HPF_MAX_OFFSETS);
        if (*scanner.at == '[')
            HPFI_PASS(read_subscripts(&scanner, ndims, map, &parsed->terms));
        else if (map->ndims == ndims)
            HPFI_PASS(read_offsets(&scanner, ndims, &parsed->offsets));
        else
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "it has %d dimensions and the home %d; give its subscripts, such as "
                             "\"[j]\" or \"[i, j, :]\"",
                             map->ndims, ndims);
    } while (hpfi_scan_sign(&scanner, ',') || *scanner.at);
    return HPF_SUCCESS;
}

hpf_status hpfi_offsets_parse(const char *text, int ndims, const hpf_array *array,
                              hpfi_use_text *parsed)
{
    const hpf_status status = read_terms(text ? text : "box(0)", ndims, array->map, parsed);
    return status == HPF_SUCCESS ? status
                                 : HPFI_FAIL(status, "%s: %s", array->label, hpfi_message());
}

hpf_status hpfi_colours_parse(const char *text, int ndims, hpfi_colouring *colouring)
{
    hpfi_scanner scanner;
    hpfi_affine sum;
    hpf_index count = 0, only = -1;

    HPFI_PASS(begin(&scanner, "colours", text));
    if (!hpfi_scan_word(&scanner, "mod"))
        return hpfi_scan_expected(&scanner, "'mod', as in mod(i+j, 2)");
    HPFI_PASS(hpfi_scan_expect(&scanner, '('));
    const char *start = scanner.at;
    HPFI_PASS(hpfi_scan_affine(&scanner, ndims, &sum));
    if (sum.divisor > 1)
        return HPFI_SCAN_FAIL(&scanner, start, HPF_ERR_ARG, "a colour cannot divide an index");
    HPFI_PASS(hpfi_scan_expect(&scanner, ','));
    HPFI_PASS(hpfi_scan_integer(&scanner, "the number of colours", 1, HPFI_MOST_COLOURS, &count));
    HPFI_PASS(hpfi_scan_expect(&scanner, ')'));
    if (hpfi_scan_sign(&scanner, '='))
        HPFI_PASS(hpfi_scan_integer(&scanner, "the colour", 0, count - 1, &only));
    if (*scanner.at)
        return hpfi_scan_expected(&scanner, "the end");
    *colouring = (hpfi_colouring){.count = (int)count,
                                  .shift = (int)hpfi_modulo(sum.shift, count),
                                  .first = only < 0 ? 0 : (int)only,
                                  .last = only < 0 ? (int)count - 1 : (int)only};
    for (int d = 0; d < ndims; d++)
        colouring->weight[d] = (int)hpfi_modulo(sum.scale[d], count);
    return HPF_SUCCESS;
}

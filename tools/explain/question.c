/* What the user asks about: the options as typed, and the maps and halo that they describe. */
#include "question.h"

#include "map/scanner.h"
#include "schedule/request.h"

/* Reads the entry of one dimension into `values`. */
typedef hpf_status entry_reader(hpfi_scanner *scanner, int d, void *values);

static hpf_status expect_end(const hpfi_scanner *scanner, const char *expected)
{
    return *scanner->at ? hpfi_scan_expected(scanner, expected) : HPF_SUCCESS;
}

static hpf_status read_number(const char *option, const char *text, hpf_index least, hpf_index most,
                              hpf_index *value)
{
    hpfi_scanner scanner;

    HPFI_PASS(hpfi_scan_begin(&scanner, option, text));
    HPFI_PASS(hpfi_scan_integer(&scanner, "a whole number", least, most, value));
    return expect_end(&scanner, "only a whole number");
}

/* Entries between commas or crosses, with or without parentheses around them all. */
static hpf_status read_list(const char *option, const char *text, entry_reader *read, void *values,
                            int *count)
{
    hpfi_scanner scanner;

    HPFI_PASS(hpfi_scan_begin(&scanner, option, text));
    const bool enclosed = hpfi_scan_sign(&scanner, '(');
    *count = 0;
    do {
        if (*count == HPF_MAX_DIMS)
            return HPFI_SCAN_FAIL(&scanner, scanner.at, HPF_ERR_LIMIT,
                                  "a map has at most %d dimensions", HPF_MAX_DIMS);
        HPFI_PASS(read(&scanner, (*count)++, values));
    } while (hpfi_scan_sign(&scanner, ',') || hpfi_scan_sign(&scanner, 'x') ||
             hpfi_scan_sign(&scanner, 'X'));
    if (enclosed)
        HPFI_PASS(hpfi_scan_expect(&scanner, ')'));
    return expect_end(&scanner, "',' or the end");
}

static hpf_status read_bounds(hpfi_scanner *scanner, int d, void *values)
{
    hpf_bounds *bounds = (hpf_bounds *)values + d;
    const char *start = scanner->at;
    hpf_index first;

    HPFI_PASS(hpfi_scan_integer(scanner, "an extent or LO:HI", -HPFI_INDEX_LIMIT, HPFI_INDEX_LIMIT,
                                &first));
    if (hpfi_scan_sign(scanner, ':')) {
        bounds->lo = first;
        return hpfi_scan_integer(scanner, "an upper bound", -HPFI_INDEX_LIMIT, HPFI_INDEX_LIMIT,
                                 &bounds->hi);
    }
    if (first < 0)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG, "an extent cannot be negative");
    *bounds = (hpf_bounds){1, first};
    return HPF_SUCCESS;
}

static hpf_status read_side(hpfi_scanner *scanner, hpf_index *width)
{
    *width = HPF_FULL_SHADOW;
    return hpfi_scan_sign(scanner, '*')
               ? HPF_SUCCESS
               : hpfi_scan_integer(scanner, "a width", 0, HPFI_INDEX_LIMIT, width);
}

static hpf_status read_width(hpfi_scanner *scanner, int d, void *values)
{
    hpf_width *width = (hpf_width *)values + d;

    HPFI_PASS(read_side(scanner, &width->lo));
    width->hi = width->lo;
    return hpfi_scan_sign(scanner, ':') ? read_side(scanner, &width->hi) : HPF_SUCCESS;
}

static hpf_status read_answer(hpfi_scanner *scanner, int d, void *values)
{
    bool *answer = (bool *)values + d;

    *answer = hpfi_scan_word(scanner, "yes");
    return *answer || hpfi_scan_word(scanner, "no") ? HPF_SUCCESS
                                                    : hpfi_scan_expected(scanner, "yes or no");
}

static hpf_status check_count(const char *option, int count, int ndims)
{
    if (count != 1 && count != ndims)
        return HPFI_FAIL(HPF_ERR_ARG, "%s has %d entries; give one, or one per dimension (%d)",
                         option, count, ndims);
    return HPF_SUCCESS;
}

static hpf_status read_halo(const options *typed, question *asked)
{
    int widths = 0, answers = 1;

    HPFI_PASS(read_list("option --halo", typed->halo, read_width, asked->width, &widths));
    HPFI_PASS(check_count("--halo", widths, asked->ndims));
    if (typed->periodic)
        HPFI_PASS(read_list("option --periodic", typed->periodic, read_answer, asked->periodic,
                            &answers));
    HPFI_PASS(check_count("--periodic", answers, asked->ndims));
    for (int d = 0; d < asked->ndims; d++) {
        asked->width[d] = asked->width[d % widths];
        asked->periodic[d] = asked->periodic[d % answers];
        HPFI_PASS(hpfi_width_check(asked->map, d, asked->width[d], "width", "the array"));
    }
    asked->has_halo = true;
    asked->orthogonal = typed->orthogonal;
    return HPF_SUCCESS;
}

static const char *conflict(const options *typed)
{
    const bool draws = typed->ownership_svg || typed->traffic_svg;

    if (!typed->bounds || !typed->ranks)
        return "--bounds and --ranks are needed; see --help";
    if (!typed->template != !typed->align)
        return "--template and --align go together";
    if (typed->halo && typed->to)
        return "--halo and --to are two exchanges; give one";
    if (!typed->halo && (typed->periodic || typed->orthogonal))
        return "--periodic and --orthogonal need --halo";
    if (!typed->halo && !typed->to && (typed->grids || typed->traffic_svg))
        return "--grids and --traffic-svg need an exchange: --halo or --to";
    if (typed->grids && (typed->rank || draws))
        return "--grids goes with neither --rank nor a picture";
    if (typed->rank && draws)
        return "a picture shows all ranks; leave out --rank";
    return typed->title && !draws ? "--title needs a picture" : NULL;
}

static hpf_status read_numbers(const options *typed, question *asked)
{
    hpf_index ranks, rank = -1;

    HPFI_PASS(read_number("option --ranks", typed->ranks, 1, HPFI_INDEX_LIMIT, &ranks));
    if (ranks > (typed->rank ? MOST_RANKS_FOR_ONE : MOST_RANKS))
        return HPFI_FAIL(HPF_ERR_LIMIT, "--ranks is past the limit of %d, or %d with --rank",
                         MOST_RANKS, MOST_RANKS_FOR_ONE);
    if (typed->rank)
        HPFI_PASS(read_number("option --rank", typed->rank, 0, ranks - 1, &rank));
    asked->ranks = (int)ranks;
    asked->rank = (int)rank;
    return read_number("option --element-size", typed->element_size ? typed->element_size : "8", 1,
                       HPFI_INDEX_LIMIT, &asked->element_size);
}

hpf_status question_map(const question *asked, const char *distribution, hpfi_map **map)
{
    hpfi_map *template = NULL;

    if (!asked->typed->align)
        return hpfi_map_create(asked->ranks, asked->ndims, asked->bounds, distribution, map);
    HPFI_PASS(hpfi_map_create(asked->ranks, asked->template_ndims, asked->template_bounds,
                              distribution, &template));
    const hpf_status status =
        hpfi_map_align(template, asked->ndims, asked->bounds, asked->typed->align, map);
    hpfi_map_release(&template);
    return status;
}

static const char *all_blocks(int ndims)
{
    static const char *const texts[HPF_MAX_DIMS] = {"(BLOCK)",
                                                    "(BLOCK,BLOCK)",
                                                    "(BLOCK,BLOCK,BLOCK)",
                                                    "(BLOCK,BLOCK,BLOCK,BLOCK)",
                                                    "(BLOCK,BLOCK,BLOCK,BLOCK,BLOCK)",
                                                    "(BLOCK,BLOCK,BLOCK,BLOCK,BLOCK,BLOCK)",
                                                    "(BLOCK,BLOCK,BLOCK,BLOCK,BLOCK,BLOCK,BLOCK)"};
    return texts[ndims - 1];
}

hpf_status question_read(const options *typed, question *asked)
{
    *asked = (question){.typed = typed};
    if (conflict(typed))
        return HPFI_FAIL(HPF_ERR_ARG, "%s", conflict(typed));
    HPFI_PASS(read_numbers(typed, asked));
    HPFI_PASS(
        read_list("option --bounds", typed->bounds, read_bounds, asked->bounds, &asked->ndims));
    asked->template_ndims = asked->ndims;
    if (typed->template)
        HPFI_PASS(read_list("option --template", typed->template, read_bounds,
                            asked->template_bounds, &asked->template_ndims));
    asked->distribution = typed->map ? typed->map : all_blocks(asked->template_ndims);
    HPFI_PASS(question_map(asked, asked->distribution, &asked->map));
    if (typed->to) {
        const hpf_status status = question_map(asked, typed->to, &asked->target);
        if (status != HPF_SUCCESS)
            return HPFI_FAIL(status, "--to: %s", hpfi_message());
    }
    return typed->halo ? read_halo(typed, asked) : HPF_SUCCESS;
}

void question_release(question *asked)
{
    hpfi_map_release(&asked->map);
    hpfi_map_release(&asked->target);
}

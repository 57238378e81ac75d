/* A map as the text that would make it. */
#include "map/map.h"

#include <inttypes.h>
#include <stdio.h>

static const char dummies[HPF_MAX_DIMS + 1] = "ijklmnp";

static const char *separator(hpf_index before, const char *between)
{
    return before > 0 ? between : "(";
}

static void print_format(FILE *out, const hpfi_template_dim *dim)
{
    const bool own_block =
        dim->block ==
        (dim->format == HPF_BLOCK ? hpfi_max(hpfi_ceil_div(dim->extent, dim->parts), 1) : 1);

    fputs(hpfi_format_name(dim->format), out);
    if (dim->first != 0)
        fprintf(out, "(%" PRId64 ", FIRST=%d)", dim->block, dim->first);
    else if (!own_block)
        fprintf(out, "(%" PRId64 ")", dim->block);
    if (!dim->sizes && !dim->owners)
        return;
    fputc('(', out);
    for (hpf_index i = 0; i < (dim->sizes ? dim->parts : dim->extent); i++)
        fprintf(out, "%s%" PRId64, i > 0 ? "," : "", dim->sizes ? dim->sizes[i] : dim->owners[i]);
    fputc(')', out);
}

static void print_ranks(FILE *out, const hpfi_rank_list *members)
{
    fputs(" RANKS ", out);
    if (members->table || members->count == 1) {
        for (int i = 0; i < members->count; i++)
            fprintf(out, "%s%d", separator(i, ","), hpfi_rank_list_at(members, i));
    } else {
        fprintf(out, "(%d:%d", members->first, hpfi_rank_list_at(members, members->count - 1));
        if (members->step != 1)
            fprintf(out, ":%d", members->step);
    }
    fputc(')', out);
}

static void print_distribution(FILE *out, const hpfi_template *root)
{
    const hpfi_rank_list everyone = hpfi_rank_list_spaced(0, root->ranks, 1);
    int axes = 0;

    for (int t = 0; t < root->ndims; t++) {
        fputs(separator(t, ", "), out);
        print_format(out, &root->dim[t]);
    }
    fputc(')', out);
    for (int t = 0; t < root->ndims; t++)
        if (root->dim[t].format != HPF_COLLAPSED)
            fprintf(out, "%s%d", axes++ > 0 ? ", " : " ONTO (", root->dim[t].parts);
    if (axes > 0)
        fputc(')', out);
    if (!hpfi_rank_list_equal(&root->members, &everyone))
        print_ranks(out, &root->members);
}

static void print_affine(FILE *out, char dummy, hpf_index lo, hpfi_span cells)
{
    hpfi_wide offset = cells.first - (hpfi_wide)cells.step * lo;

    if (hpfi_abs(cells.step) != 1)
        fprintf(out, "%" PRId64 "*", cells.step);
    else if (cells.step < 0)
        fputc('-', out);
    if (offset >= -HPFI_INDEX_LIMIT && offset <= HPFI_INDEX_LIMIT) {
        fputc(dummy, out);
    } else {
        fprintf(out, "(%c%+" PRId64 ")", dummy, -lo);
        offset = cells.first;
    }
    if (offset != 0)
        fprintf(out, "%+" PRId64, (hpf_index)offset);
}

static void print_alignment(FILE *out, const hpfi_map *map)
{
    const hpfi_template *root = map->root;
    bool used[HPF_MAX_DIMS] = {false};

    for (int t = 0; t < root->ndims; t++)
        if (map->alignment.with[t].dim >= 0)
            used[map->alignment.with[t].dim] = true;
    for (int d = 0; d < map->ndims; d++)
        fprintf(out, "%s%c", separator(d, ", "), used[d] ? dummies[d] : '*');
    fputs(") WITH ", out);
    for (int t = 0; t < root->ndims; t++) {
        const hpfi_landing *landing = &map->alignment.with[t];
        const hpfi_span cells = landing->cells;
        fputs(separator(t, ", "), out);
        if (landing->kind == HPF_ALIGN_DIM)
            print_affine(out, dummies[landing->dim], map->dim[landing->dim].lo, cells);
        else if (landing->kind == HPF_ALIGN_CONSTANT)
            fprintf(out, "%" PRId64, cells.first);
        else if (cells.count == root->dim[t].extent || cells.count == 0)
            fputc('*', out);
        else
            fprintf(out, "*(%" PRId64 ":%" PRId64 ":%" PRId64 ")", cells.first,
                    hpfi_span_last(cells), cells.step);
    }
    fputc(')', out);
}

hpf_status hpfi_map_text(const hpfi_map *map, char **text)
{
    size_t length = 0;

    *text = NULL;
    if (!map->aligned && hpfi_map_directory(map))
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED, "no rank has all of a map from hpf_map_from_owners, "
                                              "so it has no text");
    FILE *out = open_memstream(text, &length);
    if (out) {
        if (map->aligned)
            print_alignment(out, map);
        else
            print_distribution(out, map->root);
        const bool failed = ferror(out);
        if (fclose(out) == 0 && !failed && *text)
            return HPF_SUCCESS;
    }
    free(*text);
    *text = NULL;
    return HPFI_FAIL(HPF_ERR_NOMEM, "out of memory for the map's text");
}

/* The loops that reduce many lines at once, each to a result of its own. */
#ifndef HPFI_KERNEL_LINES_H
#define HPFI_KERNEL_LINES_H

#include "base/element.h"

/* Element k of line i is at `from + i * line_step + k * step`. No line is empty. */
typedef struct {
    char *from;
    hpf_index lines, length;
    ptrdiff_t line_step, step;
} hpfi_lines;

/* to[i] = the combination of line i, in order. For short lines. `to` is adjacent. */
void hpfi_fold_lines(hpf_op op, hpf_type type, void *to, const hpfi_lines *lines);

/* sums[i] += the elements of line i that the mask selects, of reals. In both, the lines lie side by
 * side. */
void hpfi_add_masked_lines(hpf_type type, void *sums, const hpfi_lines *lines,
                           const hpfi_lines *mask);

/* Copy the lines to a tile whose rows have `width` elements: element k of line i goes to place i of
 * row k. And back. Not for HPF_OPAQUE. */
void hpfi_lines_to_rows(size_t size, void *tile, hpf_index width, const hpfi_lines *lines);
void hpfi_lines_from_rows(size_t size, const void *tile, hpf_index width, const hpfi_lines *lines);

/* A search of lines that lie side by side, so that `line_step` is an element's size. */
typedef struct {
    void *best;       /* of each line; for HPF_COPY, the one value that is sought */
    int32_t *where;   /* of each line's best, or -1 */
    int32_t first;    /* what `where` calls element 0 */
    const char *mask; /* for HPF_COPY: NULL, or dense rows of booleans */
} hpfi_line_search;

/* Go on with a search for HPF_MAX, HPF_MIN or, with HPF_COPY, the first equal value. Only an
 * element that is better than `best` replaces it, so a NaN never does. */
void hpfi_search_lines(hpf_op op, hpf_type type, const hpfi_line_search *search,
                       const hpfi_lines *lines);

#endif

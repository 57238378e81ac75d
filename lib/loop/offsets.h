/* The texts of a loop: a use's offsets and subscripts, and the colours. */
#ifndef HPFI_LOOP_OFFSETS_H
#define HPFI_LOOP_OFFSETS_H

#include "array/region.h"

enum { HPFI_LARGEST_OFFSET = 1 << 20, HPFI_LONGEST_OFFSETS = 1 << 16, HPFI_MOST_COLOURS = 64 };

/* floor((sum(scale[d] * index[d]) + shift) / divisor), over the loop's indices. */
typedef struct {
    hpf_index scale[HPF_MAX_DIMS], shift, divisor;
} hpfi_affine;

/* The cells from `first` to `last` in each dimension of an array. */
typedef struct {
    hpfi_affine first[HPF_MAX_DIMS], last[HPF_MAX_DIMS];
} hpfi_term;

/* What a text lists. Empty when zeroed. */
typedef struct {
    hpfi_vector offsets; /* solid hpfi_cells, from the terms in parentheses */
    hpfi_vector terms;   /* hpfi_term, from those in brackets */
    bool wraps;
} hpfi_use_text;

/* An iteration has the colour (sum(weight[d] * index[d]) + shift) mod count. */
typedef struct {
    int count; /* 0: the loop has no colours */
    int weight[HPF_MAX_DIMS], shift;
    int first, last; /* the colours that run */
} hpfi_colouring;

/* Whether the text is a lone `*`. */
bool hpfi_offsets_mean_anywhere(const char *text);

/* Read the text of a use in a loop of `ndims` dimensions; NULL is the zero offset. Free the
 * vectors even if this fails. */
hpf_status hpfi_offsets_parse(const char *text, int ndims, const hpf_array *array,
                              hpfi_use_text *parsed);

hpf_status hpfi_colours_parse(const char *text, int ndims, hpfi_colouring *colouring);

#endif

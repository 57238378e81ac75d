/* The text of a use's offsets. */
#ifndef HPFI_LOOP_OFFSETS_H
#define HPFI_LOOP_OFFSETS_H

#include "array/region.h"

enum { HPFI_LARGEST_OFFSET = 1 << 20, HPFI_LONGEST_OFFSETS = 1 << 16 };

/* Whether the text is a lone `*`. */
bool hpfi_offsets_mean_anywhere(const char *text);

/* Append the solid boxes of offsets that the text lists; NULL is the zero offset. */
hpf_status hpfi_offsets_parse(const char *text, int ndims, const char *owner, hpfi_vector *boxes);

#endif

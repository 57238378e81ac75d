/* Sorting words over all ranks, so that each ends with exactly as many as it asks for. */
#ifndef HPFI_OPS_INTRINSIC_SORT_WORDS_H
#define HPFI_OPS_INTRINSIC_SORT_WORDS_H

#include "kernel/radix_sort.h"
#include "ops/intrinsic/linearize.h"

/* Collective. `*words` are this rank's `count` words of `bits` bits, and become its piece of the
 * sorted sequence, whose pieces are those of `result`. They and `spare` have room for both. */
hpf_status hpfi_sort_words(const hpfi_linear *result, int bits, char **words, char *spare,
                           hpf_index count);

/* An hpfi_merge that adds `*(const hpf_index *)count` counts. */
void hpfi_add_counts(void *earlier, const void *later, const void *count);

#endif

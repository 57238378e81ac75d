/* What one file of this folder does for one other. */
#ifndef HPFI_OPS_INTRINSIC_INTERNAL_H
#define HPFI_OPS_INTRINSIC_INTERNAL_H

#include "kernel/radix_sort.h"
#include "ops/intrinsic/linearize.h"
#include "ops/scratch.h"

/* sort_lines.c */

/* Collective. The operands are checked, and not empty. */
hpf_status hpfi_sort_lines(hpfi_scratch *scratch, const hpfi_operand *target,
                           const hpfi_operand *source, int dim, bool descending, bool grades);

/* sort_words.c */

/* Collective. `*words` are this rank's `count` words of `bits` bits, and become its piece of the
 * sorted sequence, whose pieces are those of `result`. They and `spare` have room for both. */
hpf_status hpfi_sort_words(const hpfi_linear *result, int bits, char **words, char *spare,
                           hpf_index count);

/* An hpfi_merge that adds `*(const hpf_index *)count` counts. */
void hpfi_add_counts(void *earlier, const void *later, const void *count);

#endif

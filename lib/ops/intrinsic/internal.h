/* What one file of this folder does for one other. */
#ifndef HPFI_OPS_INTRINSIC_INTERNAL_H
#define HPFI_OPS_INTRINSIC_INTERNAL_H

#include "device/ops/args.h"
#include "kernel/radix_sort.h"
#include "ops/intrinsic/linearize.h"
#include "ops/scratch.h"

/* scan_device.c */

/* Two sets of empty states in the host's memory, with one for each line that the team shares. */
typedef struct {
    char *own, *before;
    size_t bytes;
    hpfi_merge *merge;
    const void *argument;
} hpfi_scan_carries;

/* Collective. The task lacks only what the pass gives: the operands and their loops. */
hpf_status hpfi_scan_on_device(hpfi_scratch *scratch, hpfi_scan_args *task,
                               const hpfi_line_pass *pass, const hpfi_team *team,
                               const hpfi_scan_carries *carries);

/* sort_lines.c */

/* Collective. The operands are checked, and not empty. On a GPU a line has no more than
 * HPFI_NETWORK_CELLS elements. */
hpf_status hpfi_sort_lines(hpfi_scratch *scratch, const hpfi_operand *target,
                           const hpfi_operand *source, int dim, bool descending, bool grades);

/* sort_words.c */

/* Collective. `*words` are this rank's `count` words of `bits` bits, and become its piece of the
 * sorted sequence, whose pieces are those of `result`. They and `spare` have room for both, in the
 * operation's memory. On a GPU, words that differ only in their `ordered_bits` lowest bits must be
 * in order already. */
hpf_status hpfi_sort_words(const hpfi_linear *result, int bits, int ordered_bits, char **words,
                           char *spare, hpf_index count);

/* An hpfi_merge that adds `*(const hpf_index *)count` counts. */
void hpfi_add_counts(void *earlier, const void *later, const void *count);

#endif

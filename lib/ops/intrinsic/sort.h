/* The state of a sort or grade, which sort.c shares with sort_device.c. */
#ifndef HPFI_OPS_INTRINSIC_SORT_H
#define HPFI_OPS_INTRINSIC_SORT_H

#include "hpfrt/operations.h"
#include "ops/intrinsic/linearize.h"

typedef struct {
    int64_t least, most;
} hpfi_key_range;

typedef struct hpfi_sorter hpfi_sorter;

/* Given the keys of `count` elements of a row, from number `begin`. */
typedef void hpfi_key_visitor(hpfi_sorter *self, int share, const hpfi_iterator_row *row,
                              hpf_index begin, const int64_t keys[], hpf_index count);

struct hpfi_sorter {
    hpfi_operand source;
    hpf_type type;
    int dim; /* HPF_NO_DIM if there is just one line */
    bool descending, grades;
    int coordinates; /* in the target for each element */

    hpfi_iterator iterator; /* empty if this rank has only a copy */
    int shares;
    hpfi_key_visitor *visit;
    hpfi_key_range range, share_range[HPFI_MOST_SHARES];

    int key_bits, position_bits, bits;
    char *words;
    hpf_index *tally; /* instead of words: how many elements have each key, in a row per share */

    hpfi_linear sorted; /* where this rank's results go */
    hpf_type sorted_type;
};

/* Collective. Widen the range so that it holds this rank's keys. */
hpf_status hpfi_measure_keys_on_device(hpfi_scratch *scratch, hpfi_sorter *self);
hpf_status hpfi_make_words_on_device(const hpfi_sorter *self);
hpf_status hpfi_store_words_on_device(const hpfi_sorter *self);

#endif

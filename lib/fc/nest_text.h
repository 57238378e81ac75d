/* A nest's subscripts as the text of an hpf_use. */
#ifndef HPFFI_NEST_TEXT_H
#define HPFFI_NEST_TEXT_H

#include "fc/nest.h"

enum { HPFFI_TEXT_SIZE = 2000 };

/* The indices of one dimension of a use's parts that the nest may touch, given its iterations. */
hpf_bounds hpffi_use_reach(const hpffi_nest *nest, const hpffi_use *use, int d,
                           const hpf_range section[]);

void hpffi_use_text(const hpffi_nest *nest, const hpffi_use *use, const hpf_range section[],
                    char text[HPFFI_TEXT_SIZE]);

#endif

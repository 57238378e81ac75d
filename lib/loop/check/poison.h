/* Poison: signalling NaNs that stand in for undeclared cells. Arithmetic and copies pass on their
 * payload, which names the array. */
#ifndef HPFI_LOOP_CHECK_POISON_H
#define HPFI_LOOP_CHECK_POISON_H

#include "base/element.h"

/* A tag is a mark plus the number of an array, below HPF_MAX_USES. Marks differ from call to call,
 * so that NaNs left by an earlier fault are not taken for new ones. */
uint32_t hpfi_poison_mark(void);

/* The size of an element's real numbers, or 0 if it has none. */
size_t hpfi_real_size(hpfi_element element);
double hpfi_real_at(const char *real, size_t size);
/* Fill `bytes` of whole elements. Those that are not real get a pattern that cannot be traced. */
void hpfi_poison(hpfi_element element, char *cells, size_t bytes, uint32_t tag);
/* The number of the array whose poison is among these reals of `size` bytes, or -1. */
int hpfi_poison_find(const char *cells, size_t bytes, size_t size, uint32_t mark);
/* The same for elements. An opaque one may hold doubles. */
int hpfi_poison_find_in(hpfi_element element, const char *cells, size_t bytes, uint32_t mark);

#endif

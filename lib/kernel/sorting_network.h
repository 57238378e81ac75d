/* Sorting many short lines at once, by a network of comparisons that is the same for all. So it has
 * no branch on the keys, and vectors span the lines. */
#ifndef HPFI_KERNEL_SORTING_NETWORK_H
#define HPFI_KERNEL_SORTING_NETWORK_H

#include "hpfrt/types.h"

enum { HPFI_NETWORK_LINES = 16 };

/* Row k holds key k of every line. Unless it is NULL, `position` has distinct values in each line,
 * which break ties and move with their keys. */
typedef int64_t hpfi_network_row[HPFI_NETWORK_LINES];
void hpfi_sort_by_network(hpfi_network_row key[], hpfi_network_row position[], int length);

#endif

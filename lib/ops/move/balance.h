/* A template whose blocks hold even shares of some weights. */
#ifndef HPFI_OPS_MOVE_BALANCE_H
#define HPFI_OPS_MOVE_BALANCE_H

#include "array/array.h"

/* As hpf_map_balance(). Collective, but making the map may fail on one rank alone. */
hpf_status hpfi_map_balance(const hpf_array *weights, hpfi_map **map);

#endif

/* Reads that a loop's halo update cannot serve. Cells beyond the reach of a rank's shadow come into
 * a private copy. Those of a use that wraps come into the shadow beyond the bounds, which gets its
 * own values back after the loop. */
#ifndef HPFI_LOOP_GATHER_H
#define HPFI_LOOP_GATHER_H

#include "loop/declaration.h"

typedef struct hpfi_gathers hpfi_gathers;

/* Settle which uses are `copied`: those that any rank has marked so, and wraps that cannot borrow
 * the shadow. The result is NULL if no use needs anything. Collective. */
hpf_status hpfi_gathers_create(hpfi_declaration *declaration, hpfi_group *group,
                               hpfi_gathers **gathers);
/* Accepts NULL, leaves NULL. The loop's arrays may be gone. All ranks call it; none waits. */
void hpfi_gathers_destroy(hpfi_gathers **gathers);
/* The memory that it holds on the rank that needs most. Accepts NULL. */
size_t hpfi_gathers_bytes(const hpfi_gathers *gathers);

/* The rest accept NULL. Point the fields of copied uses at their copies. */
void hpfi_gathers_set_fields(const hpfi_gathers *gathers, hpf_field field[]);
/* Fetch the cells. Collective. */
hpf_status hpfi_gathers_fetch(hpfi_gathers *gathers);
/* Put back what the shadows held before the fetch. */
void hpfi_gathers_restore(const hpfi_gathers *gathers);

#endif

/* What keeps a loop out of tiles. */
#ifndef HPFI_SEQUENCE_OBSTACLES_H
#define HPFI_SEQUENCE_OBSTACLES_H

#include "loop/loop.h"

/* Why a prepared loop cannot be part of any chain, or NULL. The same on all ranks. */
const char *hpfi_why_not_chained(const hpfi_loop *loop);

#endif

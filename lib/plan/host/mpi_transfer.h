/* Messages that travel by MPI. All requests are posted at the begin, in one order on all ranks. */
#ifndef HPFI_PLAN_HOST_MPI_TRANSFER_H
#define HPFI_PLAN_HOST_MPI_TRANSFER_H

#include "plan/exchange.h"

/* Post a message's receives, or pack and post its sends. */
hpf_status hpfi_mpi_transfer_start(const hpfi_exchange *exchange, hpfi_peer *peer,
                                   hpfi_endpoint side);
/* Unpack what has arrived, unless the stores are ordered, and note when the message is done. */
hpf_status hpfi_mpi_transfer_advance(const hpfi_exchange *exchange, hpfi_plan_message *message,
                                     hpfi_endpoint side, hpfi_wait *wait);

#endif

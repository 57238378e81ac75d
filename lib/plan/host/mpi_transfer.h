/* Messages that travel by MPI. All requests are posted at the begin, in one order on all ranks. */
#ifndef HPFI_PLAN_HOST_MPI_TRANSFER_H
#define HPFI_PLAN_HOST_MPI_TRANSFER_H

#include "plan/host/host.h"

/* Post a message's receives, or pack and post its sends. */
hpf_status hpfi_mpi_transfer_start(const hpfi_exchange *exchange, hpfi_host_peer *peer,
                                   hpfi_endpoint side);
/* Unpack what has arrived, unless the stores are late, and note when the message is done. */
hpf_status hpfi_mpi_transfer_advance(hpfi_exchange *exchange, hpfi_host_message *message,
                                     hpfi_endpoint side, hpfi_wait *wait);

#endif

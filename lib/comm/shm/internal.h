/* What one file of this folder does for one other. */
#ifndef HPFI_COMM_SHM_INTERNAL_H
#define HPFI_COMM_SHM_INTERNAL_H

#include <stdbool.h>
#include <stdint.h>

/* fork.c */

/* From now on a child gets a private copy of every heap. Sets no message. */
bool hpfi_fork_protect_heaps(void);

/* handover.c */

/* Random, so that no other process can have taken it. Zeros name no socket. */
typedef struct {
    uint64_t word[2];
} hpfi_socket_name;

/* None of these waits or sets a message. The first and last return a descriptor, or -1. */
int hpfi_handover_open(hpfi_socket_name *name);
void hpfi_handover_send(int endpoint, const hpfi_socket_name *to, int descriptor);
int hpfi_handover_receive(int endpoint);

#endif

/* Passing a descriptor through a local socket. Ranks in separate user or process namespaces, as
 * containers make them, cannot open each other's files through /proc. */
#ifndef HPFI_COMM_SHM_HANDOVER_H
#define HPFI_COMM_SHM_HANDOVER_H

#include <stdint.h>

/* Random, so that no other process can have taken it. Zeros name no socket. */
typedef struct {
    uint64_t word[2];
} hpfi_socket_name;

/* None of these waits or sets a message. The first and last return a descriptor, or -1. */
int hpfi_handover_open(hpfi_socket_name *name);
void hpfi_handover_send(int endpoint, const hpfi_socket_name *to, int descriptor);
int hpfi_handover_receive(int endpoint);

#endif

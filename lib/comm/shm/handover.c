/* Passing a descriptor through a local socket. Ranks in separate user or process namespaces, as
 * containers make them, cannot open each other's files through /proc.
 *
 * Descriptors as datagrams between sockets with abstract names, which leave no file behind. */
#include "comm/shm/internal.h"

#include <inttypes.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
    struct msghdr header;
    struct iovec part;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    char byte;
} datagram;

static void prepare(datagram *message)
{
    memset(message, 0, sizeof *message);
    message->part = (struct iovec){&message->byte, 1};
    message->header.msg_iov = &message->part;
    message->header.msg_iovlen = 1;
    message->header.msg_control = message->control;
    message->header.msg_controllen = CMSG_LEN(sizeof(int));
}

static socklen_t address_of(const hpfi_socket_name *name, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    const int length = snprintf(address->sun_path + 1, sizeof address->sun_path - 1,
                                "hpfrt-%016" PRIx64 "%016" PRIx64, name->word[0], name->word[1]);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

int hpfi_handover_open(hpfi_socket_name *name)
{
    const int endpoint = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un address;

    if (endpoint >= 0 && getrandom(name, sizeof *name, GRND_NONBLOCK) == (ssize_t)sizeof *name) {
        const socklen_t length = address_of(name, &address);
        if (bind(endpoint, (struct sockaddr *)&address, length) == 0)
            return endpoint;
    }
    if (endpoint >= 0)
        close(endpoint);
    *name = (hpfi_socket_name){{0}};
    return -1;
}

void hpfi_handover_send(int endpoint, const hpfi_socket_name *to, int descriptor)
{
    struct sockaddr_un address;
    datagram message;

    if (endpoint < 0 || descriptor < 0 || (to->word[0] == 0 && to->word[1] == 0))
        return;
    prepare(&message);
    message.header.msg_name = &address;
    message.header.msg_namelen = address_of(to, &address);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message.header);
    rights->cmsg_len = CMSG_LEN(sizeof descriptor);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
    /* If it fails, the peer finds nothing and says so. */
    (void)sendmsg(endpoint, &message.header, MSG_NOSIGNAL);
}

int hpfi_handover_receive(int endpoint)
{
    datagram message;
    int descriptor = -1;

    prepare(&message);
    if (endpoint < 0 || recvmsg(endpoint, &message.header, MSG_CMSG_CLOEXEC) < 0)
        return -1;
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message.header);
    if (rights && rights->cmsg_level == SOL_SOCKET && rights->cmsg_type == SCM_RIGHTS)
        memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
    return descriptor;
}

/* Posting and completing MPI's point-to-point messages. */
#include "comm/p2p.h"

static int mpi_tag(const hpfi_group *group, hpfi_tag tag)
{
    if (tag >= HPFI_FIRST_UNSIGNED_TAG)
        return (int)tag;
    return (int)(group->history.signature & group->signature_bits) | (int)tag;
}

/* MPI counts are ints, so a longer message is one value of a type that is made of pieces. */
static int make_long_type(size_t bytes, MPI_Datatype *type)
{
    const size_t rest = bytes % HPFI_LARGEST_PIECE;
    MPI_Datatype piece;
    int code = MPI_Type_contiguous(HPFI_LARGEST_PIECE, MPI_BYTE, &piece);

    if (code != MPI_SUCCESS)
        return code;
    code = MPI_Type_create_struct(2, (int[]){(int)(bytes / HPFI_LARGEST_PIECE), (int)rest},
                                  (MPI_Aint[]){0, (MPI_Aint)(bytes - rest)},
                                  (MPI_Datatype[]){piece, MPI_BYTE}, type);
    MPI_Type_free(&piece);
    return code == MPI_SUCCESS ? MPI_Type_commit(type) : code;
}

static hpf_status post(hpfi_group *group, bool sends, hpfi_tag tag, int peer, void *data,
                       size_t bytes, hpfi_request *request)
{
    const bool is_long = bytes > HPFI_LARGEST_PIECE;
    const int count = is_long ? 1 : (int)bytes, signed_tag = mpi_tag(group, tag);
    MPI_Datatype type = MPI_BYTE;

    *request = (hpfi_request){MPI_REQUEST_NULL, peer, group->history.step};
    if (is_long)
        HPFI_PASS(hpfi_mpi(make_long_type(bytes, &type)));
    const int code =
        sends ? MPI_Isend(data, count, type, peer, signed_tag, group->comm, &request->mpi)
              : MPI_Irecv(data, count, type, peer, signed_tag, group->comm, &request->mpi);
    if (is_long)
        MPI_Type_free(&type);
    return hpfi_mpi(code);
}

hpf_status hpfi_send(hpfi_group *group, hpfi_tag tag, int peer, const void *data, size_t bytes,
                     hpfi_request *request)
{
    return post(group, true, tag, peer, (void *)data, bytes, request);
}

hpf_status hpfi_send_synchronous(hpfi_group *group, hpfi_tag tag, int peer, const void *data,
                                 int bytes, hpfi_request *request)
{
    *request = (hpfi_request){MPI_REQUEST_NULL, peer, group->history.step};
    return hpfi_mpi(
        MPI_Issend(data, bytes, MPI_BYTE, peer, mpi_tag(group, tag), group->comm, &request->mpi));
}

hpf_status hpfi_receive(hpfi_group *group, hpfi_tag tag, int peer, void *data, size_t bytes,
                        hpfi_request *request)
{
    return post(group, false, tag, peer, data, bytes, request);
}

hpf_status hpfi_swap(hpfi_group *group, hpfi_tag tag, int peer, const void *mine, void *theirs,
                     size_t bytes, hpfi_request requests[2])
{
    HPFI_PASS(hpfi_receive(group, tag, peer, theirs, bytes, &requests[0]));
    return hpfi_send(group, tag, peer, mine, bytes, &requests[1]);
}

hpf_status hpfi_requests_test(hpfi_group *group, hpfi_wait *wait, size_t count,
                              hpfi_request requests[], bool *done)
{
    *done = true;
    for (size_t r = 0; r < count && *done; r++) {
        if (requests[r].mpi == MPI_REQUEST_NULL)
            continue;
        hpfi_wait_for(wait, requests[r].peer, requests[r].step);
        HPFI_PASS(hpfi_mpi_test(group, wait, &requests[r].mpi, done));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_requests_wait(hpfi_group *group, size_t count, hpfi_request requests[])
{
    HPFI_SPEND(group, HPFI_TIME_WAITING);
    bool done = false;

    for (hpfi_wait wait = {0};; hpfi_idle(group, &wait)) {
        HPFI_PASS(hpfi_requests_test(group, &wait, count, requests, &done));
        if (done)
            return HPF_SUCCESS;
    }
}

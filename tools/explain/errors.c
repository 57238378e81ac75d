/* Each hpf_status, at length. */
#include "errors.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define STATUS(name, text) [name] = {#name, text}

static const struct {
    const char *name, *text;
} statuses[] = {
    STATUS(HPF_SUCCESS, "The call did what was asked. It is the only status that is zero.\n"),
    STATUS(HPF_ERR_ARG,
           "An argument breaks a rule. The message names the value and the rule.\n\n"
           "- A mapping text has a fault, at the column given. Try the text with --map.\n"
           "- The formats need a grid that the ranks cannot form, as BLOCK(2) does for 10\n"
           "  indices on 4 ranks. Change the block size or ONTO; --grids lists what fits.\n"
           "- An index or a section lies outside the bounds, which include both ends.\n"
           "- A CYCLIC or INDIRECT dimension was given a shadow. Use an irregular halo.\n"
           "- A handle is NULL, or belongs to another context.\n"
           "- An options struct was not zeroed, so its reserved members hold rubbish. Give\n"
           "  it an initialiser.\n"),
    STATUS(HPF_ERR_SHAPE,
           "Each argument is good by itself, but their shapes or maps do not conform.\n\n"
           "- Two sections have different extents, or the inner extents of a matrix product\n"
           "  differ.\n"
           "- An array is not mapped as a schedule or its partner needs. Make both on one\n"
           "  map, or copy with hpf_assign. Maps are equal if they place every index alike,\n"
           "  so compare the tables that this tool prints for the two.\n"
           "- The boxes given to hpf_map_from_local overlap or leave a gap.\n"
           "- No ScaLAPACK descriptor can describe the map, as when it is replicated.\n"),
    STATUS(HPF_ERR_MISMATCH,
           "Ranks passed different arguments to a collective call. The message names two\n"
           "ranks that disagree.\n\n"
           "- Bounds, sections and shifts are global. Look for one computed from the rank\n"
           "  or from its own part.\n"
           "- A value was read on one rank and never broadcast.\n"
           "- One rank skipped a call. A rank that owns nothing still makes them all.\n\n"
           "A repeated call compares its arguments only with HPFRT_CHECK=1. Set that if the\n"
           "program hangs instead.\n"),
    STATUS(HPF_ERR_STATE,
           "The call is good, but not at this moment.\n\n"
           "- A plan or reduction is in flight. End it before beginning it again, remapping\n"
           "  its arrays or finalizing. An end with no begin is refused too.\n"
           "- MPI is not running. Use the library between MPI_Init_thread and MPI_Finalize.\n"
           "- An array is lent to a task, or still uses memory that is to be freed. Destroy\n"
           "  the borrower first.\n"
           "- A file is open the other way, or an earlier write to it failed. Close it.\n"
           "- With HPFRT_CHECK=1, a kernel read shadow cells that are stale or that its loop\n"
           "  did not declare. Declare every offset that it reads.\n"),
    STATUS(HPF_ERR_LIMIT,
           "A size is past a stated limit. The message gives the limit, and docs/limits.md\n"
           "lists them. More memory does not help.\n\n"
           "- A bound, a width, or a count of elements or bytes is past 2^60. Suspect an\n"
           "  uninitialised value, or an integer of the wrong kind.\n"
           "- A stencil has more than HPF_MAX_OFFSETS offsets. Ask for a halo by its widths.\n"
           "- A periodic halo is so much wider than its array that it meets too many images.\n"
           "- One reduction carries more than 2^31 bytes. Split it.\n"),
    STATUS(HPF_ERR_NOMEM,
           "Some rank ran out of memory. A collective call fails on all ranks, so the one\n"
           "that prints the message may have had enough.\n\n"
           "- The largest part is larger than expected: the map is unbalanced or replicated,\n"
           "  or the shadow is wide. Compare memory_bytes_max with what a rank may use.\n"
           "- A redistribution holds the source and the target at once; --to counts both.\n"
           "- Memory cannot be shared between the ranks of a node. HPFRT_TRANSPORT=mpi\n"
           "  shares none.\n"),
    STATUS(HPF_ERR_IO,
           "A file could not be read or written. The message names it, and gives the reason.\n\n"
           "- The path is missing or forbidden on some rank, or the disk is full. All ranks\n"
           "  must see the same file.\n"
           "- The file is empty, cut short, or in neither .npy nor HDF5 format.\n"
           "- It has no array or attribute of that name, or holds records with fields.\n\n"
           "After a failed write, close the file and write it again from the start.\n"),
    STATUS(HPF_ERR_MPI,
           "MPI reported an error to the library. The message has MPI's own words.\n\n"
           "- The communicator is not valid, or MPI has run out of communicators. Finalize\n"
           "  contexts that are done with, and free what hpf_map_comm returns.\n"
           "- The program, the library and mpiexec come from different MPIs.\n"
           "  `pkg-config --variable=mpicc hpfrt` names the compiler that the library used.\n\n"
           "MPI promises little after an error, so it is safest to end the job.\n"),
    STATUS(HPF_ERR_DEVICE,
           "A device is missing or failed.\n\n"
           "- An array asks for HPF_DEVICE, but the library was built without devices. Keep\n"
           "  the array on the host, or use a build that has them.\n"
           "- Some rank sees no device. Check the driver, and what the launcher shows to\n"
           "  each rank.\n"),
    STATUS(HPF_ERR_UNSUPPORTED,
           "The request makes sense, but this build or this kind of map cannot serve it.\n\n"
           "- The library was built without HDF5. Use .npy, or configure --with-hdf5.\n"
           "- A .npy file has no attributes. Use HDF5.\n"
           "- No rank has the whole table of a map from hpf_map_from_owners, so that map has\n"
           "  no text and cannot answer for other ranks' indices. INDIRECT can.\n"
           "- The operation needs host memory, and the array is on a device.\n"),
    STATUS(HPF_ERR_NUMERIC,
           "A solver cannot give a right answer, and its target is undefined.\n\n"
           "- The right-hand side or a coefficient is a NaN or an infinity.\n"
           "- A pivot is zero or tiny: the matrix is singular, or needs pivoting.\n"
           "- An iteration did not converge. Allow more iterations, or a larger residual.\n"),
};

enum { STATUSES = sizeof statuses / sizeof *statuses };

static bool names_status(const char *which, int status)
{
    const char *name = statuses[status].name;
    char number[12];

    snprintf(number, sizeof number, "%d", status);
    return strcmp(which, number) == 0 || strcasecmp(which, name) == 0 ||
           strcasecmp(which, strchr(name, '_') + 1) == 0 ||
           strcasecmp(which, strrchr(name, '_') + 1) == 0 || strcasecmp(which, "all") == 0;
}

hpf_status print_error(const char *which)
{
    int printed = 0;

    for (int status = 0; status < STATUSES; status++)
        if (names_status(which, status))
            printf("%sstatus = %s\nnumber = %d\n\n%s", printed++ > 0 ? "\n" : "",
                   statuses[status].name, status, statuses[status].text);
    if (printed == 0)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "'%.64s' is no status; give 0 to %d, a name such as HPF_ERR_SHAPE, or all",
                         which, STATUSES - 1);
    return HPF_SUCCESS;
}

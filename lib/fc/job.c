/* Starting and stopping a translated program. */
#include "fc/job.h"

#include "fc/xmp_calls.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static hpf_context *context;
static int rank, ranks = 1;
static MPI_Comm comm = MPI_COMM_WORLD;
static bool owns_mpi, is_xcalablemp;
static _Thread_local int local_depth;

/* One message is enough, so the others give the root a moment to end the job. */
static void let_root_go_first(void)
{
    if (rank != 0 && !hpffi_is_local())
        sleep(2);
}

void hpffi_fail(const char *format, ...)
{
    va_list arguments;

    let_root_go_first();
    va_start(arguments, format);
    fputs("hpfrt-fc program: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    /* Unlike MPI_Abort, this lets Fortran flush its files; the launcher ends the other ranks. */
    exit(1);
}

void hpffi_check(hpf_status status)
{
    if (status != HPF_SUCCESS)
        hpffi_fail("%s", hpf_last_error());
}

void *hpffi_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);

    if (!memory)
        hpffi_fail("out of memory for %zu bytes", bytes);
    return memory;
}

static void open_context(void)
{
    int initialised = 0, provided = 0;

    if (context)
        return;
    MPI_Initialized(&initialised);
    if (!initialised)
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    owns_mpi = !initialised;
    is_xcalablemp = dlsym(RTLD_DEFAULT, HPFF_XMP_MARKER) != NULL;
    hpffi_check(hpf_init(comm, &(hpf_context_options){.errors = HPF_ERRORS_RETURN}, &context));
    rank = hpf_context_rank(context);
    ranks = hpf_context_size(context);
    hpffi_open_window();
    hpffi_start_device();
}

hpf_context *hpffi_context(void)
{
    if (hpffi_is_local())
        hpffi_fail(
            "a procedure that is called in an INDEPENDENT loop or from HPF_LOCAL code uses a "
            "mapped array; pass it the elements as arguments");
    open_context();
    return context;
}

MPI_Comm hpffi_comm(void)
{
    return comm;
}

bool hpffi_is_xcalablemp(void)
{
    return is_xcalablemp;
}

bool hpffi_is_local(void)
{
    return local_depth > 0;
}

bool hpffi_is_checking(void)
{
    const char *setting = getenv("HPFRT_CHECK");

    return setting && strcmp(setting, "1") == 0;
}

void hpff_start(int interface)
{
    if (interface != HPFF_INTERFACE)
        hpffi_fail("it was translated for another version of libhpfrt; build it again");
    open_context();
    hpffi_start_deferring();
}

void hpff_start_on(int fortran_comm)
{
    if (context)
        hpffi_fail("xmp_init comes after the first use of XcalableMP");
    comm = MPI_Comm_f2c(fortran_comm);
    open_context();
}

void hpff_finish(void)
{
    /* A task that stops cannot wait for the other nodes, so the launcher ends them. */
    if (hpffi_is_local() || !context || (is_xcalablemp && hpff_node_count() < ranks))
        return;
    hpff_stop_deferring();
    hpffi_close_staging();
    /* First, as it finds out if one node stops while others communicate. The rest would hang. */
    hpffi_check(hpf_finalize(&context));
    hpffi_close_sets();
    hpffi_close_window();
    if (owns_mpi)
        MPI_Finalize();
    if (rank != 0 && !is_xcalablemp)
        exit(0);
}

void hpff_finish_in_error(void)
{
    if (is_xcalablemp)
        let_root_go_first();
    else
        hpff_finish();
}

void hpff_fail(const char *where, const char *message)
{
    hpffi_fail("%s: %s", where, message);
}

int hpff_ranks(void)
{
    open_context();
    return ranks;
}

int hpff_rank(void)
{
    open_context();
    return rank;
}

bool hpff_is_root(void)
{
    return hpffi_is_local() || hpff_rank() == 0 || is_xcalablemp;
}

void hpff_local(int change)
{
    local_depth += change;
}

typedef struct common_block {
    struct common_block *next;
    char name[64], procedure[64];
    int64_t signature;
} common_block;

void hpff_common(const char *block, const char *procedure, int64_t signature)
{
    static common_block *blocks;

#pragma omp critical(hpff_common)
    {
        common_block *known = blocks;
        while (known && strcmp(known->name, block) != 0)
            known = known->next;
        if (!known) {
            known = hpffi_allocate(sizeof *known);
            *known = (common_block){.next = blocks, .signature = signature};
            snprintf(known->name, sizeof known->name, "%s", block);
            snprintf(known->procedure, sizeof known->procedure, "%s", procedure);
            blocks = known;
        }
        if (known->signature != signature)
            hpffi_fail("%s and %s declare or map the members of COMMON /%s/ differently; give both "
                       "the same declarations and directives",
                       known->procedure, procedure, block);
    }
}

/* The ranks on the real node, and this rank's share of its processors. Asking the ranks outside a
 * context would need a collective call that they do not make, so the launcher's word is taken. */
#include "comm/real_node.h"

#include "base/arith.h"
#include "base/room.h"
#include "base/threads.h"

#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int rank, size;
} place;

/* The best that any context of this process has found. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static place known;
static int processor_share = INT_MAX;

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    char *end = NULL;
    const long number = text ? strtol(text, &end, 10) : -1;

    return number < 0 || number > INT_MAX || end == text || *end ? -1 : (int)number;
}

/* Slurm lists the ranks of every node, as "4(x2),3" for 4, 4 and 3. */
static int slurm_node_size(void)
{
    const char *list = getenv("SLURM_STEP_TASKS_PER_NODE");
    long before = number_in("SLURM_NODEID");

    while (list && before >= 0) {
        char *end = NULL;
        const long ranks = strtol(list, &end, 10);
        const long nodes = strncmp(end, "(x", 2) == 0 ? strtol(end + 2, NULL, 10) : 1;
        if (before < nodes)
            return ranks > 0 && ranks <= INT_MAX ? (int)ranks : -1;
        before -= hpfi_max(nodes, 0);
        list = strchr(list, ',');
        list = list ? list + 1 : NULL;
    }
    return -1;
}

/* Slurm comes last: under mpiexec its variables are those of the launcher's daemon. */
static place ask_launcher(void)
{
    static const char *const variables[][2] = {
        {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
        {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
        {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
        {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
        {"PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"}};
    place found;

    for (size_t v = 0; v < sizeof variables / sizeof *variables; v++) {
        found = (place){number_in(variables[v][0]), number_in(variables[v][1])};
        if (found.rank >= 0 && found.rank < found.size)
            return found;
    }
    found = (place){number_in("SLURM_LOCALID"), slurm_node_size()};
    return found.rank >= 0 && found.rank < found.size ? found : (place){0, 0};
}

/* Launchers make each rank, with any script around it, a process group. So the launcher is the
 * parent of this group's leader. 0 if it cannot be seen. */
static int processors_of_launcher(void)
{
    char text[512] = "";
    cpu_set_t set;

    snprintf(text, sizeof text, "/proc/%ld/stat", (long)getpgrp());
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    const ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    /* The line starts as "PID (NAME) S PARENT". */
    const char *after_name = strrchr(text, ')');
    const long parent = after_name && strlen(after_name) > 4 ? strtol(after_name + 4, NULL, 10) : 0;
    return parent > 0 && sched_getaffinity((pid_t)parent, sizeof set, &set) == 0 ? CPU_COUNT(&set)
                                                                                 : 0;
}

void hpfi_real_node_learn(int node_rank, int node_size, int on_my_processors, int context_size)
{
    const int processors = omp_get_num_procs();
    const place launched = ask_launcher();
    int world_rank = 0, world_size = 0, threading = 0, share = processors / on_my_processors;

    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    MPI_Query_thread(&threading);
    place found = {node_rank, node_size};
    if (launched.size > node_size && launched.size <= world_size) {
        found = launched;
        share = (int)hpfi_min(share, hpfi_max(processors_of_launcher(), processors) / found.size);
    } else if (launched.size == 0 && context_size < world_size) {
        /* Ranks are mostly placed in order, so this still spreads them over the GPUs. */
        found.rank = world_rank;
    }
    pthread_mutex_lock(&lock);
    if (found.size > known.size)
        known = found;
    processor_share = (int)hpfi_min(processor_share, share);
    hpfi_room_set_sharers(known.size);
    /* OpenMP's default gives every rank a thread per processor, and teams that spin on each other's
     * cores are many times slower than one thread each. MPI_THREAD_SINGLE allows no team at all. */
    hpfi_threads_limit(threading == MPI_THREAD_SINGLE ? 1 : processor_share);
    pthread_mutex_unlock(&lock);
}

static place known_place(void)
{
    pthread_mutex_lock(&lock);
    const place found = known;
    pthread_mutex_unlock(&lock);
    return found;
}

int hpfi_real_node_rank(void)
{
    return known_place().rank;
}

int hpfi_real_node_size(void)
{
    return known_place().size;
}

/* Child processes and temporary files. No shell is involved, so any file name is safe. */
#include "process.h"

#include <errno.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;

int run_command(const char *const words[])
{
    pid_t child = 0;
    int status = 0;
    const int error = posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ);

    if (error != 0) {
        fprintf(stderr, "hpfrt-fc: cannot run %s: %s\n", words[0], strerror(error));
        return 1;
    }
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(folder);
}

const char *scratch_folder(void)
{
    const char *parent = getenv("TMPDIR");

    if (folder)
        return folder;
    if (asprintf(&folder, "%s/hpfrt-fc.XXXXXX", parent && *parent ? parent : "/tmp") < 0 ||
        !mkdtemp(folder)) {
        perror("hpfrt-fc: cannot make a temporary folder");
        exit(1);
    }
    atexit(remove_folder);
    return folder;
}

/* Writing a file beside its path, and renaming it there once it is on the disk. */
#include "io/replace.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

hpf_status hpfi_concatenate(const char *first, const char *second, char **both)
{
    const size_t size = strlen(first) + strlen(second) + 1;

    HPFI_PASS(HPFI_ALLOC(*both, size));
    snprintf(*both, size, "%s%s", first, second);
    return HPF_SUCCESS;
}

hpf_status hpfi_system_failure(const char *action)
{
    return HPFI_FAIL(HPF_ERR_IO, "cannot %s: %s", action, strerror(errno));
}

static void release(hpfi_replacement *replacement)
{
    if (replacement->partial && replacement->descriptor >= 0)
        close(replacement->descriptor);
    free(replacement->target);
    free(replacement->partial);
    *replacement = (hpfi_replacement){0};
}

/* The lock is on a byte that no data reaches, so it never meets those of MPI-IO. */
static hpf_status claim(const hpfi_replacement *replacement)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = INT64_MAX - 1, .l_len = 1};
    struct stat opened, named;
    const bool held = fcntl(replacement->descriptor, F_OFD_SETLK, &lock) != 0 &&
                      (errno == EAGAIN || errno == EACCES);

    /* The holder may have renamed the file between the open and the lock. */
    if (held || fstat(replacement->descriptor, &opened) != 0 ||
        stat(replacement->partial, &named) != 0 || opened.st_ino != named.st_ino)
        return HPFI_FAIL(HPF_ERR_IO, "it is being written already, by this job or another");
    return ftruncate(replacement->descriptor, 0) == 0 ? HPF_SUCCESS : hpfi_system_failure("write");
}

hpf_status hpfi_replace_begin(const char *path, hpfi_replacement *replacement)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    hpf_status status;

    *replacement = (hpfi_replacement){.descriptor = -1};
    if (exists && !S_ISREG(old.st_mode))
        return HPFI_FAIL(HPF_ERR_IO, "it is %s, and not a plain file",
                         S_ISDIR(old.st_mode) ? "a folder" : "a device or a pipe");
    if (exists && access(path, W_OK) != 0)
        return hpfi_system_failure("write");
    /* A link keeps pointing where it did. */
    replacement->target = exists ? realpath(path, NULL) : NULL;
    if (!replacement->target)
        HPFI_TRY(hpfi_concatenate(path, "", &replacement->target));
    HPFI_TRY(hpfi_concatenate(replacement->target, ".partial", &replacement->partial));
    replacement->descriptor =
        open(replacement->partial, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    HPFI_TRY(replacement->descriptor < 0 ? hpfi_system_failure("create it") : claim(replacement));
    if (exists)
        fchmod(replacement->descriptor, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
done:
    if (status != HPF_SUCCESS)
        release(replacement);
    return status;
}

hpf_status hpfi_replace_reserve(const hpfi_replacement *replacement, int64_t bytes)
{
    struct rlimit limit;

    /* Writing past the limit would raise SIGXFSZ. */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)bytes > limit.rlim_cur)
        errno = EFBIG;
    else if (fallocate(replacement->descriptor, FALLOC_FL_KEEP_SIZE, 0, bytes) == 0 ||
             (errno != ENOSPC && errno != EDQUOT && errno != EFBIG))
        return HPF_SUCCESS;
    return hpfi_system_failure("write");
}

/* The rename lasts once the folder is on the disk. Not every file system can sync one. */
static hpf_status sync_folder(char *path)
{
    const int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const hpf_status status = folder < 0 || fsync(folder) == 0 || errno == EINVAL
                                  ? HPF_SUCCESS
                                  : hpfi_system_failure("sync its folder");
    if (folder >= 0)
        close(folder);
    return status;
}

hpf_status hpfi_replace_finish(hpfi_replacement *replacement)
{
    const int descriptor = replacement->descriptor;

    if (!replacement->partial)
        return HPF_SUCCESS;
    /* Truncating to the same size gives back room that was claimed and not used. Seeking to the
     * end asks a network file system's server, which knows what other nodes wrote. */
    if (ftruncate(descriptor, lseek(descriptor, 0, SEEK_END)) != 0 || fsync(descriptor) != 0 ||
        rename(replacement->partial, replacement->target) != 0) {
        const hpf_status status = hpfi_system_failure("write");
        hpfi_replace_abandon(replacement);
        return status;
    }
    const hpf_status status = sync_folder(replacement->partial);
    release(replacement);
    return status;
}

void hpfi_replace_abandon(hpfi_replacement *replacement)
{
    if (replacement->partial)
        unlink(replacement->partial);
    release(replacement);
}

hpf_status hpfi_replace_write(const hpfi_replacement *replacement, const void *contents,
                              size_t bytes)
{
    HPFI_PASS(hpfi_replace_reserve(replacement, (int64_t)bytes));
    for (size_t at = 0; at < bytes;) {
        const ssize_t wrote =
            write(replacement->descriptor, (const char *)contents + at, bytes - at);
        if (wrote < 0 && errno != EINTR)
            return hpfi_system_failure("write");
        at += wrote > 0 ? (size_t)wrote : 0;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_replace_with(const char *path, const void *contents, size_t bytes)
{
    hpfi_replacement replacement;
    hpf_status status;

    HPFI_PASS(hpfi_replace_begin(path, &replacement));
    HPFI_TRY(hpfi_replace_write(&replacement, contents, bytes));
    status = hpfi_replace_finish(&replacement);
done:
    hpfi_replace_abandon(&replacement);
    return status;
}

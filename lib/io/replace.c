/* Writing a file beside its path, and renaming it there once it is on the disk. */
#include "io/replace.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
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
static const struct flock writers_lock = {.l_type = F_WRLCK, .l_start = INT64_MAX - 1, .l_len = 1};

static hpf_status refuse_second_writer(void)
{
    return HPFI_FAIL(HPF_ERR_IO, "it is being written already, by this job or another");
}

bool hpfi_is_at_path(int descriptor, const char *path)
{
    struct stat opened, named;

    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

hpf_status hpfi_lock_for_writing(int descriptor, const char *path)
{
    struct flock lock = writers_lock;
    const bool held =
        fcntl(descriptor, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES);

    /* The holder may have renamed the file between the open and the lock. */
    return held || !hpfi_is_at_path(descriptor, path) ? refuse_second_writer() : HPF_SUCCESS;
}

/* A series is written in place, and would lose its later records if it were replaced. */
static bool is_being_written(const char *path)
{
    struct flock lock = writers_lock;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        return false;
    const bool held = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK &&
                      lock.l_start == writers_lock.l_start;
    close(descriptor);
    return held;
}

static hpf_status claim(hpfi_replacement *replacement)
{
    struct stat old;

    replacement->descriptor =
        open(replacement->partial, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (replacement->descriptor < 0)
        return hpfi_system_failure("create it");
    HPFI_PASS(hpfi_lock_for_writing(replacement->descriptor, replacement->partial));
    /* A series always holds one of the two files, so this must come after the lock. */
    if (is_being_written(replacement->target)) {
        unlink(replacement->partial);
        return refuse_second_writer();
    }
    if (stat(replacement->target, &old) == 0)
        fchmod(replacement->descriptor, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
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
    status = claim(replacement);
done:
    if (status != HPF_SUCCESS)
        release(replacement);
    return status;
}

hpf_status hpfi_replace_remake(hpfi_replacement *replacement,
                               void (*make)(const char *path, const void *argument),
                               const void *argument)
{
    unlink(replacement->partial);
    close(replacement->descriptor);
    make(replacement->partial, argument);
    /* If another writer came in between, the partial file is that one's. */
    const hpf_status status = claim(replacement);
    if (status != HPF_SUCCESS)
        release(replacement);
    return status;
}

hpf_status hpfi_reserve_room(int descriptor, int64_t start, int64_t end)
{
    struct rlimit limit;

    /* Writing past the limit would raise SIGXFSZ. */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)end > limit.rlim_cur)
        errno = EFBIG;
    else if (fallocate(descriptor, FALLOC_FL_KEEP_SIZE, start, end - start) == 0 ||
             (errno != ENOSPC && errno != EDQUOT && errno != EFBIG))
        return HPF_SUCCESS;
    return hpfi_system_failure("write");
}

hpf_status hpfi_replace_reserve(const hpfi_replacement *replacement, int64_t bytes)
{
    return hpfi_reserve_room(replacement->descriptor, 0, bytes);
}

hpf_status hpfi_replace_copy_old(const hpfi_replacement *replacement, int64_t *bytes)
{
    const int old = open(replacement->target, O_RDONLY | O_CLOEXEC);
    hpf_status status;

    if (old < 0)
        return hpfi_system_failure("open it");
    *bytes = lseek(old, 0, SEEK_END);
    status = hpfi_replace_reserve(replacement, *bytes);
    for (off_t at = 0; status == HPF_SUCCESS && at < *bytes;) {
        const size_t rest = (size_t)(*bytes - at);
        /* The first shares the blocks where the file system can, but some refuse it. */
        if (copy_file_range(old, &at, replacement->descriptor, NULL, rest, 0) <= 0 &&
            sendfile(replacement->descriptor, old, &at, rest) <= 0)
            status = hpfi_system_failure("copy it");
    }
    close(old);
    return status;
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

hpf_status hpfi_write_at(int descriptor, int64_t at, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t wrote =
            pwrite(descriptor, (const char *)data + done, bytes - done, at + (int64_t)done);
        if (wrote < 0 && errno != EINTR)
            return hpfi_system_failure("write");
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_read_at(int descriptor, int64_t at, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t got =
            pread(descriptor, (char *)data + done, bytes - done, at + (int64_t)done);
        if (got == 0)
            return HPFI_FAIL(HPF_ERR_IO, "it is truncated");
        if (got < 0 && errno != EINTR)
            return hpfi_system_failure("read");
        done += got > 0 ? (size_t)got : 0;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_replace_write(const hpfi_replacement *replacement, const void *contents,
                              size_t bytes)
{
    HPFI_PASS(hpfi_replace_reserve(replacement, (int64_t)bytes));
    return hpfi_write_at(replacement->descriptor, 0, contents, bytes);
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

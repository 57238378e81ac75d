/* Where a report or a trace goes. Nothing here communicates. */
#include "report/internal.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe or a device cannot be replaced, and nor may the file behind /dev/stdout. */
static bool is_stream(const char *path)
{
    struct stat found;

    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           (stat(path, &found) == 0 && !S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode));
}

static hpf_status blame(const char *path, hpf_status status)
{
    return status == HPF_SUCCESS ? status : HPFI_FAIL(status, "'%.300s': %s", path, hpfi_message());
}

/* Absolute, since the program may change its folder before the end. */
static hpf_status compose(char composed[PATH_MAX], const char *path, const char *tag)
{
    char folder[PATH_MAX] = "";
    const char *name = basename(path), *dot = *name ? strrchr(name + 1, '.') : NULL;
    const int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));

    if (*path != '/' && !getcwd(folder, sizeof folder))
        return hpfi_system_failure("find the working folder");
    if (snprintf(composed, PATH_MAX, "%s%s%.*s%s%s", folder, *folder ? "/" : "", stem, path, tag,
                 path + stem) >= PATH_MAX)
        return HPFI_FAIL(HPF_ERR_LIMIT, "the path is longer than %d bytes", PATH_MAX - 1);
    return HPF_SUCCESS;
}

static hpf_status check_writable(const char *path)
{
    hpfi_replacement trial;

    if (is_stream(path))
        return access(path, W_OK) == 0 ? HPF_SUCCESS : hpfi_system_failure("write");
    HPFI_PASS(hpfi_replace_begin(path, &trial));
    hpfi_replace_abandon(&trial);
    return HPF_SUCCESS;
}

hpf_status hpfi_destination_choose(hpfi_destination *destination, const char *path, const char *tag)
{
    if (!*path)
        return HPF_SUCCESS;
    if (strcmp(path, "-") == 0)
        path = "/dev/stdout";
    if (is_stream(path))
        tag = "";
    destination->announced = *tag;
    HPFI_PASS(blame(path, compose(destination->path, path, tag)));
    return blame(destination->path, check_writable(destination->path));
}

bool hpfi_destinations_clash(const hpfi_destination *a, const hpfi_destination *b)
{
    hpfi_replacement first, second;

    if (!*a->path || !*b->path || is_stream(a->path) || is_stream(b->path) ||
        hpfi_replace_begin(a->path, &first) != HPF_SUCCESS)
        return false;
    /* The lock on a replacement sees through links and other spellings. */
    const bool clash = hpfi_replace_begin(b->path, &second) != HPF_SUCCESS;
    hpfi_replace_abandon(&second);
    hpfi_replace_abandon(&first);
    return clash;
}

/* A stream of our own on each, which is buffered and can be closed. */
static hpf_status open_on(hpfi_destination *destination, int descriptor)
{
    const int copy = dup(descriptor);

    if (copy >= 0 && (destination->stream = fdopen(copy, "w")))
        return HPF_SUCCESS;
    const hpf_status status = hpfi_system_failure("write");
    if (copy >= 0)
        close(copy);
    return status;
}

hpf_status hpfi_destination_open(hpfi_destination *destination)
{
    const char *path = destination->path;

    /* What the program has printed comes first. */
    fflush(stdout);
    if (!*path || strcmp(path, "/dev/stderr") == 0)
        return open_on(destination, STDERR_FILENO);
    if (strcmp(path, "/dev/stdout") == 0)
        return open_on(destination, STDOUT_FILENO);
    if (is_stream(path))
        return (destination->stream = fopen(path, "ae")) ? HPF_SUCCESS
                                                         : hpfi_system_failure("write");
    HPFI_PASS(hpfi_replace_begin(path, &destination->replacement));
    return open_on(destination, destination->replacement.descriptor);
}

hpf_status hpfi_destination_close(hpfi_destination *destination, hpf_status status)
{
    if (destination->stream) {
        const bool failed = ferror(destination->stream);
        if ((fclose(destination->stream) != 0 || failed) && status == HPF_SUCCESS)
            status = hpfi_system_failure("write");
        destination->stream = NULL;
    }
    if (status == HPF_SUCCESS)
        status = hpfi_replace_finish(&destination->replacement);
    hpfi_replace_abandon(&destination->replacement);
    return blame(*destination->path ? destination->path : "/dev/stderr", status);
}

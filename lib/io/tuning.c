/* Loading and saving the tuning file. */
#include "io/tuning.h"

#include "base/key.h"
#include "comm/collective.h"
#include "io/replace.h"
#include "tune/file_format.h"
#include "tune/tuner.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Tasks and other jobs may be writing the same file. */
enum { ATTEMPTS = 20, MICROSECONDS_BETWEEN = 25000 };

/* A hash of the latest warning, which further contexts do not repeat. */
static _Atomic uint64_t warned;

static void warn(const char *path, const char *outcome)
{
    const uint64_t hash = hpfi_hash_bytes(hpfi_hash_bytes(0, path, strlen(path)), hpfi_message(),
                                          strlen(hpfi_message()));

    if (atomic_exchange(&warned, hash) != hash)
        fprintf(stderr, "libhpfrt: the tuning file '%s' %s: %s\n", path, outcome, hpfi_message());
}

static void append_processor(char machine[HPFI_MACHINE_SIZE])
{
    /* As x86, Arm and POWER call it. */
    static const char *const names[] = {"model name\t", "CPU part\t", "cpu\t"};
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[HPFI_MACHINE_SIZE];

    while (file && !*machine && fgets(line, sizeof line, file)) {
        const char *colon = strchr(line, ':');
        for (size_t n = 0; colon && n < sizeof names / sizeof *names; n++)
            if (strncmp(line, names[n], strlen(names[n])) == 0)
                hpfi_machine_append(machine, colon + 1, strlen(colon + 1));
    }
    if (file)
        fclose(file);
}

static void describe_machine(char machine[HPFI_MACHINE_SIZE])
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING] = "";

    *machine = '\0';
    append_processor(machine);
    snprintf(text, sizeof text, "/ L2 %ld KiB /", sysconf(_SC_LEVEL2_CACHE_SIZE) / 1024);
    hpfi_machine_append(machine, text, strlen(text));
    MPI_Get_library_version(text, &(int){0});
    hpfi_machine_append(machine, text, strcspn(text, ",\n"));
}

/* At most one byte past the limit. A file that is absent and may be so is empty. */
static hpf_status read_bytes(const char *path, bool may_be_absent, char **bytes, size_t *length)
{
    struct stat about;

    if (stat(path, &about) != 0)
        return errno == ENOENT && may_be_absent ? HPF_SUCCESS : hpfi_system_failure("read it");
    if (!S_ISREG(about.st_mode))
        return HPFI_FAIL(HPF_ERR_IO, "it is not a plain file");
    HPFI_PASS(HPFI_ALLOC(*bytes, HPFI_TUNING_BYTES + 1));
    FILE *file = fopen(path, "rbe");
    if (!file)
        return hpfi_system_failure("read it");
    *length = fread(*bytes, 1, HPFI_TUNING_BYTES + 1, file);
    const hpf_status status = ferror(file) ? hpfi_system_failure("read it") : HPF_SUCCESS;
    fclose(file);
    return status;
}

/* Whatever the status, `tuning` names this machine and holds the results that apply to it. */
static hpf_status read_file(const char *path, bool may_be_absent, hpfi_tuning *tuning)
{
    char *bytes = NULL, machine[HPFI_MACHINE_SIZE];
    size_t length = 0;
    hpf_status status;

    *tuning = (hpfi_tuning){0};
    describe_machine(machine);
    HPFI_TRY(read_bytes(path, may_be_absent, &bytes, &length));
    HPFI_TRY(hpfi_tuning_parse(bytes, length, tuning));
    if (*tuning->machine && strcmp(tuning->machine, machine) != 0) {
        hpfi_vector_free(&tuning->results);
        status = HPFI_FAIL(HPF_ERR_IO, "it is stale: it was measured on '%s', and this is '%s'",
                           tuning->machine, machine);
    }
done:
    tuning->replaceable &= status != HPF_ERR_NOMEM;
    memcpy(tuning->machine, machine, sizeof machine);
    free(bytes);
    return status;
}

/* The program may change its folder before the file is written. */
static hpf_status make_absolute(const char *path, char **absolute)
{
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0), *start = NULL;
    hpf_status status = hpfi_concatenate(folder ? folder : "", folder ? "/" : "", &start);

    if (status == HPF_SUCCESS)
        status = hpfi_concatenate(start, path, absolute);
    free(folder);
    free(start);
    return status;
}

static hpf_status load(hpfi_tuner *tuner, const char *path, bool measures)
{
    hpfi_tuning tuning;

    HPFI_PASS(make_absolute(path, &tuner->path));
    if (read_file(tuner->path, measures, &tuning) == HPF_SUCCESS) {
        tuner->results = tuning.results;
        return HPF_SUCCESS;
    }
    warn(tuner->path, tuning.replaceable ? "is ignored" : "is ignored and left as it is");
    if (!tuning.replaceable) {
        free(tuner->path);
        tuner->path = NULL;
    }
    return HPF_SUCCESS;
}

static hpf_status share_results(hpfi_group *group)
{
    hpfi_vector *results = &group->tuner->results;
    uint64_t news[] = {results->count, warned};
    hpf_status status = HPF_SUCCESS;

    HPFI_PASS(hpfi_broadcast(group, news, sizeof news, 0));
    warned = news[1]; /* any of these ranks may be the first of a task */
    while (status == HPF_SUCCESS && results->count < news[0])
        status = HPFI_PUSH(results, &(hpfi_result){0});
    HPFI_PASS(hpfi_agree(group, status));
    group->tuner->loaded = results->count;
    return hpfi_broadcast(group, results->items, results->count * sizeof(hpfi_result), 0);
}

hpf_status hpfi_tuning_open(hpfi_group *group)
{
    const char *path = getenv(HPFI_TUNE_FILE);

    if (!group->settings.tune && !group->settings.has_tune_file)
        return HPF_SUCCESS;
    hpf_status status = HPFI_ALLOC(group->tuner, 1);
    if (status == HPF_SUCCESS && group->rank == 0 && path && *path)
        status = load(group->tuner, path, group->settings.tune);
    HPFI_TRY(hpfi_agree(group, status));
    status = share_results(group);
done:
    if (status != HPF_SUCCESS)
        hpfi_tuner_destroy(&group->tuner);
    return status;
}

static hpf_status claim(const char *path, hpfi_replacement *replacement)
{
    for (int attempt = 1;; attempt++) {
        const hpf_status status = hpfi_replace_begin(path, replacement);
        if (status == HPF_SUCCESS || attempt == ATTEMPTS)
            return status;
        usleep(MICROSECONDS_BETWEEN);
    }
}

/* The file is read again once it is claimed, so what others have added meanwhile is kept. */
static hpf_status save(const hpfi_tuner *tuner)
{
    const hpfi_result *result = tuner->results.items;
    hpfi_replacement replacement;
    hpfi_tuning tuning;
    char *text = NULL;
    size_t length = 0;

    HPFI_PASS(claim(tuner->path, &replacement));
    hpf_status status = read_file(tuner->path, true, &tuning);
    if (!tuning.replaceable)
        goto done;
    for (size_t r = tuner->loaded; r < tuner->results.count; r++)
        if (!hpfi_results_find(&tuning.results, result[r].kind, result[r].key))
            HPFI_TRY(HPFI_PUSH(&tuning.results, &result[r]));
    HPFI_TRY(hpfi_tuning_print(&tuning, &text, &length));
    HPFI_TRY(hpfi_replace_write(&replacement, text, length));
    status = hpfi_replace_finish(&replacement);
done:
    hpfi_replace_abandon(&replacement);
    hpfi_vector_free(&tuning.results);
    free(text);
    return status;
}

void hpfi_tuning_close(hpfi_group *group)
{
    const hpfi_tuner *tuner = group->tuner;

    if (!tuner)
        return;
    hpf_status status = hpfi_tuner_catch_up(group);
    if (status == HPF_SUCCESS && tuner->path && tuner->results.count > tuner->loaded)
        status = save(tuner);
    if (status != HPF_SUCCESS && tuner->path)
        warn(tuner->path, "was not written");
    /* A context that any rank opens next finds the new file. */
    (void)hpfi_agree(group, HPF_SUCCESS);
    hpfi_tuner_destroy(&group->tuner);
}

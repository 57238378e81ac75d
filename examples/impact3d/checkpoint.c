/* Saving and restoring the state, in the format of docs/impact3d.md. */
#include "impact3d/checkpoint.h"

#include "common/cli.h"
#include "impact3d/survey.h"

#include <inttypes.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };
static const char format_name[] = "impact3d checkpoint";

static const char *name_of(const hpf_array *field)
{
    return hpf_array_options_of(field).name;
}

struct checkpoint_identity checkpoint_identify(hpf_context *context, const char *path)
{
    struct checkpoint_identity identity;
    char format[256];
    int version = 0;
    hpf_file *file;

    hpf_file_open(context, path, &file);
    hpf_file_read_text(file, NULL, "format", sizeof format, format);
    cli_require(strcmp(format, format_name) == 0, "--restart %s: not a checkpoint, but '%s'", path,
                format);
    hpf_file_read_attribute(file, NULL, "format_version", HPF_INT32, 1, &version);
    cli_require(version == FORMAT_VERSION, "--restart %s: format version %d; this program knows %d",
                path, version, FORMAT_VERSION);
    hpf_file_read_text(file, NULL, "problem", sizeof identity.problem, identity.problem);
    hpf_file_read_text(file, NULL, "axis", sizeof identity.axis, identity.axis);
    hpf_file_read_attribute(file, NULL, "size", HPF_INT32, 1, &identity.size);
    hpf_file_read_attribute(file, NULL, "courant", HPF_DOUBLE, 1, &identity.courant);
    hpf_file_close(&file);
    return identity;
}

void checkpoint_probe(hpf_context *context, const char *path)
{
    hpf_file *file;

    hpf_file_create(context, path, &(hpf_file_options){.format = HPF_FILE_HDF5}, &file);
    hpf_file_discard(&file);
}

void checkpoint_write(const struct flow *flow, const char *path)
{
    const struct setup *setup = &flow->setup;
    const uint64_t checksum = survey_checksum(flow);
    hpf_file_options options = {.format = HPF_FILE_HDF5};
    hpf_file *file;

    cell_centre(setup, (const int64_t[AXES]){0}, options.origin);
    for (int a = 0; a < AXES; a++) {
        options.origin[a] -= setup->h / 2;
        options.spacing[a] = setup->h;
    }
    hpf_file_create(flow->context, path, &options, &file);
    hpf_file_write_text(file, NULL, "format", format_name);
    hpf_file_write_attribute(file, NULL, "format_version", HPF_INT32, 1, &(int){FORMAT_VERSION});
    hpf_file_write_text(file, NULL, "problem", problem_names[setup->problem]);
    hpf_file_write_text(file, NULL, "axis", (char[]){"xyz"[setup->axis], '\0'});
    hpf_file_write_attribute(file, NULL, "size", HPF_INT64, 1, &setup->size);
    hpf_file_write_attribute(file, NULL, "courant", HPF_DOUBLE, 1, &setup->courant);
    hpf_file_write_attribute(file, NULL, "steps", HPF_INT64, 1, &flow->steps);
    hpf_file_write_attribute(file, NULL, "time", HPF_DOUBLE, 1, &flow->time);
    hpf_file_write_attribute(file, NULL, "state_checksum", HPF_INT64, 1, &checksum);
    for (int f = 0; f < FIELDS; f++)
        hpf_file_write(file, name_of(flow->field[f]), flow->field[f], NULL);
    hpf_file_close(&file);
}

void checkpoint_read(struct flow *flow, const char *path)
{
    uint64_t checksum = 0;
    hpf_file *file;

    hpf_file_open(flow->context, path, &file);
    hpf_file_read_attribute(file, NULL, "steps", HPF_INT64, 1, &flow->steps);
    hpf_file_read_attribute(file, NULL, "time", HPF_DOUBLE, 1, &flow->time);
    hpf_file_read_attribute(file, NULL, "state_checksum", HPF_INT64, 1, &checksum);
    for (int f = 0; f < FIELDS; f++)
        hpf_file_read(flow->field[f], NULL, file, name_of(flow->field[f]), NULL);
    hpf_file_close(&file);
    cli_require(survey_checksum(flow) == checksum,
                "--restart %s: the fields are damaged; they do not have the checksum %016" PRIx64,
                path, checksum);
    flow_measure(flow);
}

/* A record is written past the end and put on the disk. Only then does one small write raise the
 * header's count, which is all that readers go by. No byte of a counted record changes. */
#include "io/series/series.h"

#include "base/key.h"
#include "comm/collective.h"
#include "io/encoding.h"
#include "io/netcdf/file.h"
#include "io/series/layout.h"
#include "io/transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Rank 0 makes the call, and all learn its status. */
#define ON_FIRST_RANK(series, call)                                                                \
    hpfi_agree((series)->file.group, (series)->file.group->rank == 0 ? (call) : HPF_SUCCESS)

static hpfi_netcdf_header *header_of(const hpfi_series *series)
{
    return &((hpfi_netcdf_file *)series->file.state)->header;
}

/* Where a record starts. */
static int64_t offset_of(const hpfi_series *series, int64_t record)
{
    const hpfi_netcdf_header *header = header_of(series);
    const hpfi_netcdf_variable *variables = header->variables.items;
    int64_t start = HPFI_INDEX_LIMIT;

    for (size_t v = 0; v < header->variables.count; v++)
        if (variables[v].in_records)
            start = hpfi_min(start, variables[v].start);
    return start + record * header->record_bytes;
}

static hpf_status attach(hpfi_series *series, const char *path)
{
    const hpf_status status = hpfi_file_attach(&series->file, path);

    if (status != HPF_SUCCESS)
        series->file.format->close(&series->file, false);
    return status;
}

static void close_descriptor(hpfi_series *series)
{
    if (series->descriptor >= 0)
        close(series->descriptor);
    series->descriptor = -1;
}

/* The descriptor shares the partial file's lock, and keeps it after the renaming. */
static hpf_status hold_partial(hpfi_series *series)
{
    close_descriptor(series);
    if (!series->file.replacement.partial)
        HPFI_PASS(hpfi_file_make_partial(&series->file));
    series->descriptor = fcntl(series->file.replacement.descriptor, F_DUPFD_CLOEXEC, 0);
    return series->descriptor >= 0 ? HPF_SUCCESS : hpfi_system_failure("create it");
}

/* Holding the partial file meanwhile keeps out a job that is about to replace the series. */
static hpf_status hold_file(hpfi_series *series, bool append)
{
    hpfi_file *file = &series->file;

    HPFI_PASS(hold_partial(series));
    if (!append || (access(file->path, F_OK) != 0 && errno == ENOENT))
        return HPF_SUCCESS;
    close_descriptor(series);
    series->exists = true;
    series->descriptor = open(file->path, O_RDWR | O_CLOEXEC);
    HPFI_PASS(series->descriptor < 0 ? hpfi_system_failure("open it")
                                     : hpfi_lock_for_writing(series->descriptor, file->path));
    hpfi_replace_abandon(&file->replacement);
    return HPF_SUCCESS;
}

static hpf_status read_times(hpfi_series *series, double until)
{
    const hpfi_netcdf_header *header = header_of(series);
    const hpfi_netcdf_variable *variables = header->variables.items;

    HPFI_PASS(hpfi_series_check_version(header));
    for (size_t v = 0; v < header->variables.count; v++)
        HPFI_PASS(hpfi_netcdf_check_length(series->file.state, &variables[v]));
    const int64_t start = hpfi_netcdf_find(header, HPFI_TIME)->start;
    for (; series->records < header->records; series->records++) {
        double time = 0;
        HPFI_PASS(hpfi_read_at(series->descriptor, start + series->records * header->record_bytes,
                               &time, sizeof time));
        hpfi_flip_doubles(&time, 1);
        if (!isfinite(time) || time <= series->last_time)
            return HPFI_FAIL(HPF_ERR_IO, "it is damaged: its times do not rise at record %" PRId64,
                             series->records + 1);
        if (time > until)
            break;
        HPFI_PASS(HPFI_PUSH(&series->times, &time));
        series->last_time = time;
    }
    return HPF_SUCCESS;
}

static uint64_t hash_real(uint64_t hash, double value)
{
    return hpfi_hash_bytes(hash, &value, sizeof value);
}

hpf_status hpfi_series_open(hpfi_group *group, hpf_status local, const hpfi_opening *opening,
                            double time, hpfi_series *series)
{
    hpf_status status;

    *series = (hpfi_series){.descriptor = -1, .last_time = -HUGE_VAL};
    if (local == HPF_SUCCESS && isnan(time))
        local = HPFI_FAIL(HPF_ERR_ARG, "the time is not a number");
    HPFI_TRY(hpfi_file_start(group, local, opening, &series->file));
    HPFI_TRY(hpfi_agree_on(group, status, hash_real(0, time), "times"));
    series->file.format = &hpfi_netcdf_format;
    HPFI_TRY(ON_FIRST_RANK(series, hold_file(series, opening->mode == HPFI_UPDATE)));
    HPFI_TRY(hpfi_broadcast(group, &series->exists, sizeof series->exists, 0));
    if (series->exists) {
        HPFI_TRY(attach(series, series->file.path));
        HPFI_TRY(ON_FIRST_RANK(series, read_times(series, time)));
        HPFI_TRY(hpfi_broadcast(group, &series->records, sizeof series->records, 0));
        HPFI_TRY(hpfi_broadcast(group, &series->last_time, sizeof series->last_time, 0));
    }
done:
    if (status != HPF_SUCCESS) {
        hpfi_file_blame(&series->file, status);
        hpfi_series_close(series);
    }
    return status;
}

void hpfi_series_close(hpfi_series *series)
{
    hpfi_file_close(&series->file, false);
    hpfi_series_index_close(&series->index);
    close_descriptor(series);
    hpfi_vector_free(&series->times);
    hpfi_contents_free(&series->contents);
}

hpf_status hpfi_series_agree(hpfi_series *series, hpf_status local, const hpfi_addition *addition)
{
    if (series->is_settled)
        local = HPFI_FAIL(HPF_ERR_STATE, "nothing but records can be added after the first record");
    const hpf_status status =
        hpfi_agree_on(series->file.group, local, addition->hash, "descriptions");
    if (status != HPF_SUCCESS)
        hpfi_addition_undo(addition);
    return hpfi_file_blame(&series->file, status);
}

hpf_status hpfi_series_scalar(hpfi_series *series, const char *name, double value)
{
    hpfi_addition addition = hpfi_addition_begin(&series->contents);
    const uint64_t hash = hash_real(hpfi_hash_text(0, name), isnan(value) ? NAN : value);

    HPFI_PASS(hpfi_file_blame(
        &series->file, hpfi_agree_on(series->file.group, HPF_SUCCESS, hash, "names or values")));
    if (!hpfi_find_scalar(&series->contents, name))
        HPFI_PASS(hpfi_series_agree(series, hpfi_add_scalar(&addition, name), &addition));
    hpfi_find_scalar(&series->contents, name)->value = value;
    return HPF_SUCCESS;
}

/* The record is the box's slowest dimension. */
static hpf_status describe_section(const hpfi_series *series, const hpfi_field *field,
                                   hpf_array *array, hpfi_file_section *section)
{
    const int ndims = array->map->ndims;

    *section = (hpfi_file_section){.array = array, .box.ndims = field->ndims + 1};
    if (ndims != field->ndims)
        return HPFI_FAIL(HPF_ERR_SHAPE, "'%s' has %d dimensions, but %s has %d", field->name,
                         field->ndims, array->label, ndims);
    HPFI_PASS(hpfi_map_section(array->map, field->from, array->label, section->span));
    hpfi_field_order(&series->contents, field, section->dim);
    for (int p = 0; p < ndims; p++) {
        const int d = section->dim[p];
        const hpf_index length = hpfi_dimension_length(&series->contents, field->dim[d]);
        if (section->span[d].count != length)
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "'%s' has %s = %" PRId64 ", but the %s extent of %s is %" PRId64,
                             field->name, hpfi_dimension_name(&series->contents, field->dim[d]),
                             length, hpfi_ordinal(d), array->label, section->span[d].count);
        section->box.span[p] = (hpfi_span){0, length, 1};
    }
    section->dim[ndims] = -1;
    section->box.span[ndims] = (hpfi_span){series->records, 1, 1};
    return HPF_SUCCESS;
}

static bool is_stored_as(const hpfi_series *series, const hpfi_field *field, hpf_type type)
{
    const hpfi_netcdf_header *header = header_of(series);
    const hpfi_netcdf_variable *variable = hpfi_netcdf_find(header, field->name);
    const bool is_logical = *hpfi_netcdf_text(header, variable, HPFI_NETCDF_DTYPE);

    return variable->type == hpfi_netcdf_type_of(type) && is_logical == hpfi_type_is_logical(type);
}

/* A type that the options name may round reals, but may not lose whole numbers. */
static hpf_status check_type(const hpfi_series *series, const hpfi_field *field,
                             const hpf_array *array)
{
    const hpf_type own = array->element.type, kept = field->type ? field->type : own;

    if (!hpfi_netcdf_type_of(own))
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED, "%s holds %s, which NetCDF lacks", array->label,
                         hpfi_type_name(own));
    if (hpfi_type_is_logical(own) != hpfi_type_is_logical(kept) ||
        (hpfi_type_is_integer(kept) &&
         (hpfi_type_is_real(own) || hpfi_types[kept].size < array->element.size)) ||
        (series->is_settled && !is_stored_as(series, field, kept)))
        return HPFI_FAIL(HPF_ERR_ARG, "the type of '%s' does not suit %s, which holds %s",
                         field->name, array->label, hpfi_type_name(own));
    return HPF_SUCCESS;
}

static hpf_status check_record(const hpfi_series *series, double time, int count,
                               hpf_array *const arrays[], uint64_t *hash)
{
    const hpfi_contents *contents = &series->contents;

    if ((size_t)count != contents->fields.count)
        return HPFI_FAIL(HPF_ERR_ARG, "it has %zu fields, but there are %d arrays",
                         contents->fields.count, count);
    if (!isfinite(time))
        return HPFI_FAIL(HPF_ERR_ARG, "the time is not finite");
    if (time < series->last_time || (time == series->last_time && series->has_added))
        return HPFI_FAIL(HPF_ERR_ARG, "the time %.17g is not after its last record's, %.17g", time,
                         series->last_time);
    if (series->records == INT32_MAX)
        return HPFI_FAIL(HPF_ERR_LIMIT, "it has the limit of %d records", INT32_MAX);
    *hash = hash_real(0, time);
    for (size_t f = 0; f < contents->fields.count; f++) {
        hpfi_file_section section;
        HPFI_PASS(describe_section(series, hpfi_field_at(contents, f), arrays[f], &section));
        HPFI_PASS(check_type(series, hpfi_field_at(contents, f), arrays[f]));
        *hash = hpfi_hash_word(*hash, (uint64_t)arrays[f]->serial);
    }
    return HPF_SUCCESS;
}

static hpfi_series_view view_of(const hpfi_series *series)
{
    const char *slash = strrchr(series->file.path, '/');

    return (hpfi_series_view){&series->contents, header_of(series),
                              slash ? slash + 1 : series->file.path};
}

static hpf_status sync_data(const hpfi_series *series)
{
    return fdatasync(series->descriptor) == 0 ? HPF_SUCCESS : hpfi_system_failure("write");
}

static hpf_status store_count(const hpfi_series *series, int64_t records)
{
    char bytes[8];
    const size_t size = hpfi_netcdf_print_count(header_of(series), records, bytes);

    HPFI_PASS(hpfi_write_at(series->descriptor, HPFI_NETCDF_COUNT_AT, bytes, size));
    return sync_data(series);
}

/* Give up whatever lies past the records that are kept. The count goes first. */
static hpf_status trim(const hpfi_series *series)
{
    HPFI_PASS(store_count(series, series->records));
    return ftruncate(series->descriptor, offset_of(series, series->records)) == 0
               ? HPF_SUCCESS
               : hpfi_system_failure("write");
}

static hpf_status take_over(hpfi_series *series, hpf_array *const arrays[])
{
    const hpfi_series_view view = view_of(series);

    HPFI_PASS(hpfi_series_check_layout(&series->contents, arrays, view.header, series->descriptor));
    /* What a killed job left of a record may be what fills the disk. */
    if (series->records == view.header->records)
        HPFI_PASS(trim(series));
    HPFI_PASS(hpfi_series_index_write(&series->index, series->file.path, &view, series->times.items,
                                      series->records));
    return trim(series);
}

static hpf_status start_file(hpfi_series *series, hpf_array *const arrays[], char path[])
{
    HPFI_PASS(hold_partial(series));
    snprintf(path, HPFI_PATH_SIZE, "%s", series->file.replacement.partial);
    if (ftruncate(series->descriptor, 0) != 0)
        return hpfi_system_failure("write");
    return hpfi_series_lay_out(&series->contents, arrays, series->descriptor);
}

static hpf_status settle(hpfi_series *series, hpf_array *const arrays[])
{
    char partial[HPFI_PATH_SIZE] = "";

    if (series->exists) {
        HPFI_PASS(ON_FIRST_RANK(series, take_over(series, arrays)));
        series->is_settled = true;
        return HPF_SUCCESS;
    }
    HPFI_PASS(ON_FIRST_RANK(series, start_file(series, arrays, partial)));
    HPFI_PASS(hpfi_broadcast(series->file.group, partial, sizeof partial, 0));
    return attach(series, partial);
}

static hpf_status write_number(const hpfi_series *series, const char *name, double value)
{
    const hpfi_netcdf_header *header = header_of(series);
    const int64_t at =
        hpfi_netcdf_find(header, name)->start + series->records * header->record_bytes;

    hpfi_flip_doubles(&value, 1);
    return hpfi_write_at(series->descriptor, at, &value, sizeof value);
}

static hpf_status begin_record(hpfi_series *series, double time)
{
    const hpfi_scalar *scalars = series->contents.scalars.items;

    series->times.count = (size_t)series->records;
    HPFI_PASS(HPFI_PUSH(&series->times, &time));
    HPFI_PASS(hpfi_reserve_room(series->descriptor, offset_of(series, series->records),
                                offset_of(series, series->records + 1)));
    for (size_t s = 0; s < series->contents.scalars.count; s++)
        HPFI_PASS(write_number(series, scalars[s].name, scalars[s].value));
    return write_number(series, HPFI_TIME, time);
}

/* The index never lists more than the file has, and the call cannot fail once the record counts. */
static hpf_status commit_record(hpfi_series *series)
{
    const hpfi_series_view view = view_of(series);

    HPFI_PASS(sync_data(series));
    HPFI_PASS(hpfi_series_index_prepare(&series->index, series->file.path, &view,
                                        series->times.items, series->records));
    HPFI_PASS(store_count(series, series->records + 1));
    HPFI_PASS(hpfi_replace_finish(&series->file.replacement));
    hpfi_series_index_commit(&series->index);
    return HPF_SUCCESS;
}

static hpf_status add_record(hpfi_series *series, double time, hpf_array *const arrays[])
{
    hpfi_file *file = &series->file;

    HPFI_PASS(ON_FIRST_RANK(series, begin_record(series, time)));
    for (size_t f = 0; f < series->contents.fields.count; f++) {
        const hpfi_field *field = hpfi_field_at(&series->contents, f);
        hpfi_file_section section;
        HPFI_PASS(describe_section(series, field, arrays[f], &section));
        HPFI_PASS(hpfi_netcdf_select(file, hpfi_netcdf_find(header_of(series), field->name),
                                     series->records + 1));
        HPFI_PASS(hpfi_file_transfer(file, &section));
    }
    HPFI_PASS(hpfi_agree(file->group, hpfi_flat_sync(file->state)));
    return ON_FIRST_RANK(series, commit_record(series));
}

/* MPI opens the file by its path, where another one may lie by now. */
static hpf_status attach_again(hpfi_series *series)
{
    const char *path = series->file.path;

    HPFI_PASS(ON_FIRST_RANK(series, hpfi_is_at_path(series->descriptor, path)
                                        ? HPF_SUCCESS
                                        : HPFI_FAIL(HPF_ERR_IO, "it has been moved or removed")));
    return attach(series, path);
}

/* Give back the record's room, and keep the message of its failure. */
static void take_back(hpfi_series *series)
{
    char message[HPFI_MESSAGE_SIZE];

    snprintf(message, sizeof message, "%s", hpfi_message());
    if (series->file.group->rank == 0 && series->file.state)
        trim(series);
    if (!series->exists)
        series->file.format->close(&series->file, false);
    hpfi_message_set("%s", message);
}

hpf_status hpfi_series_write(hpfi_series *series, hpf_status local, double time, int count,
                             hpf_array *const arrays[])
{
    hpfi_file *file = &series->file;
    hpfi_scalar *scalars = series->contents.scalars.items;
    uint64_t hash = 0;
    hpf_status status = HPF_SUCCESS;

    if (series->exists && !file->state)
        HPFI_TRY(attach_again(series));
    status = local == HPF_SUCCESS ? check_record(series, time, count, arrays, &hash) : local;
    HPFI_TRY(hpfi_agree_on(file->group, status, hash, "times or arrays"));
    if (!series->is_settled)
        HPFI_TRY(settle(series, arrays));
    if (time > series->last_time) {
        status = add_record(series, time, arrays);
        if (status != HPF_SUCCESS) {
            take_back(series);
            goto done;
        }
        series->records++;
    }
    /* MPI knows a new file by the name that it no longer has. The record counts by now, so a
     * failure is left for the next call to meet. */
    if (!series->exists) {
        file->format->close(file, false);
        attach_again(series);
    }
    series->exists = series->is_settled = series->has_added = true;
    series->last_time = time;
    for (size_t s = 0; s < series->contents.scalars.count; s++)
        scalars[s].value = NAN;
done:
    return hpfi_file_blame(file, status);
}

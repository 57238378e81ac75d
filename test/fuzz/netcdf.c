/* A header that is accepted lies within the file, and has the same variables when written again. */
#include "fuzz/fuzz.h"
#include "io/netcdf/header.h"

static void write_again(hpfi_netcdf_header *header)
{
    hpfi_netcdf_header again;
    hpfi_vector bytes = {0};

    header->records = 0;
    for (size_t d = 0; d < header->dimensions.count; d++)
        if (((hpfi_netcdf_dimension *)header->dimensions.items)[d].length > INT32_MAX)
            return;
    if (hpfi_netcdf_print(header, &bytes) == HPF_SUCCESS) {
        const hpf_status status =
            hpfi_netcdf_parse(bytes.items, bytes.count, 0, &again, &(bool){0});
        assert(status == HPF_SUCCESS && again.variables.count == header->variables.count);
        assert(again.record_bytes == header->record_bytes);
        hpfi_netcdf_free(&again);
    }
    hpfi_vector_free(&bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hpfi_netcdf_header header;

    if (hpfi_netcdf_parse((const char *)data, size, (int64_t)size, &header, &(bool){0}) ==
        HPF_SUCCESS) {
        assert(header.length <= (int64_t)size);
        write_again(&header);
    }
    hpfi_netcdf_free(&header);
    return 0;
}

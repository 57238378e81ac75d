/* HDF5 hands over each chunk as it is stored. It is inflated, and goes row by row into the box. */
#include "io/hdf5/inflate.h"

#include "io/encoding.h"
#include "io/hdf5/common.h"
#include "io/part.h"

#include <libdeflate.h>
#include <string.h>

struct hpfi_inflater {
    struct libdeflate_decompressor *decompressor;
    bool shuffled;
    hpf_index elements; /* of a chunk */
    hpfi_tile_buffer stored, inflated;
};

static bool is_filter(hid_t layout, int number, H5Z_filter_t filter, unsigned *parameter)
{
    return H5Pget_filter2(layout, (unsigned)number, NULL, &(size_t){1}, parameter, 0, NULL, NULL) ==
           filter;
}

hpf_status hpfi_inflater_create(const hpfi_file *file, hid_t layout, hid_t type,
                                hpfi_inflater **inflater)
{
    const hpfi_hdf5_file *hdf5 = file->state;
    const int filters = H5Pget_nfilters(layout);
    unsigned level = 0, word = 0, options = 0;
    hpf_index elements = 1;

    if (!file->chunk[0] || filters < 1 || filters > 2 ||
        !is_filter(layout, filters - 1, H5Z_FILTER_DEFLATE, &level) ||
        (filters == 2 &&
         !(is_filter(layout, 0, H5Z_FILTER_SHUFFLE, &word) && word == H5Tget_size(type))) ||
        H5Pget_chunk_opts(layout, &options) < 0 || options != 0 ||
        H5Tequal(type, hdf5->memory_type) <= 0)
        return HPF_SUCCESS;
    for (int p = 0; p < file->stored.ndims; p++)
        if (!hpfi_mul_fits(elements, file->chunk[p], &elements) || elements > UINT32_MAX)
            return HPF_SUCCESS;
    HPFI_PASS(HPFI_ALLOC(*inflater, 1));
    **inflater = (hpfi_inflater){.decompressor = libdeflate_alloc_decompressor(),
                                 .shuffled = filters == 2 && word > 1,
                                 .elements = elements};
    if (!(*inflater)->decompressor)
        hpfi_inflater_destroy(inflater);
    return HPF_SUCCESS;
}

void hpfi_inflater_destroy(hpfi_inflater **inflater)
{
    if (!*inflater)
        return;
    libdeflate_free_decompressor((*inflater)->decompressor);
    free((*inflater)->stored.data);
    free((*inflater)->inflated.data);
    free(*inflater);
    *inflater = NULL;
}

static bool inflate_chunk(hpfi_inflater *inflater, hid_t dataset, const hsize_t corner[], void *to,
                          size_t bytes)
{
    hsize_t stored = 0;
    uint32_t skipped_filters = 0;

    return H5Dget_chunk_storage_size(dataset, corner, &stored) >= 0 && stored > 0 &&
           hpfi_tile_buffer_grow(&inflater->stored, stored) == HPF_SUCCESS &&
           H5Dread_chunk(dataset, H5P_DEFAULT, corner, &skipped_filters, inflater->stored.data) >=
               0 &&
           skipped_filters == 0 &&
           libdeflate_zlib_decompress(inflater->decompressor, inflater->stored.data, stored, to,
                                      bytes, NULL) == LIBDEFLATE_SUCCESS;
}

/* A shuffled chunk has the first bytes of all its elements, then the second ones, and so on. With a
 * constant size, the compiler interleaves them in vectors. */
static inline __attribute__((always_inline)) void unshuffle(char *restrict to,
                                                            const char *restrict from,
                                                            hpf_index count, hpf_index plane,
                                                            const int size)
{
#pragma omp simd
    for (hpf_index i = 0; i < count; i++) {
#pragma GCC unroll 8
        for (int b = 0; b < size; b++)
            to[i * size + b] = from[b * plane + i];
    }
}

/* `count` elements of the chunk, from the one at `first`. */
static void copy_row(const hpfi_inflater *inflater, char *to, hpf_index first, hpf_index count,
                     hpf_index step, hpf_index size)
{
    const char *chunk = inflater->inflated.data;
    const hpf_index plane = inflater->elements;
    const hpf_index unit = inflater->shuffled ? 1 : size,
                    byte_step = inflater->shuffled ? plane : 1;

    if (step == 1 && !inflater->shuffled)
        memcpy(to, chunk + first * size, (size_t)(count * size));
    else if (step == 1 && size == 8)
        unshuffle(to, chunk + first, count, plane, 8);
    else if (step == 1 && size == 4)
        unshuffle(to, chunk + first, count, plane, 4);
    else if (step == 1 && size == 2)
        unshuffle(to, chunk + first, count, plane, 2);
    else
        for (hpf_index i = 0; i < count; i++)
            for (hpf_index b = 0; b < size; b++)
                to[i * size + b] = chunk[(first + i * step) * unit + b * byte_step];
}

/* What a chunk has of a box, as nested loops, in elements. The first is along the rows. */
typedef struct {
    int loops;
    hpf_index count[HPF_MAX_DIMS], in_box[HPF_MAX_DIMS], in_chunk[HPF_MAX_DIMS];
    hpf_index first_in_box, first_in_chunk;
} overlap;

/* `at` is where the chunk starts among the box's indices. Also tell where the next ones start. */
static overlap find_overlap(const hpfi_file *file, const hpfi_file_box *box, const hpf_index at[],
                            hsize_t corner[], hpf_index next[])
{
    overlap made = {0};
    hpf_index box_stride = 1, chunk_stride = 1;

    for (int p = 0; p < box->ndims; p++) {
        const hpfi_span span = box->span[p];
        const hpf_index index = span.first + at[p] * span.step, inside = index % file->chunk[p];
        const hpf_index count =
            hpfi_min(span.count - at[p], hpfi_ceil_div(file->chunk[p] - inside, span.step));
        const int last = made.loops - 1;
        corner[box->ndims - 1 - p] = (hsize_t)(index - inside);
        next[p] = at[p] + count;
        made.first_in_box += at[p] * box_stride;
        made.first_in_chunk += inside * chunk_stride;
        if (last >= 0 && made.count[last] * made.in_box[last] == box_stride &&
            made.count[last] * made.in_chunk[last] == chunk_stride * span.step) {
            made.count[last] *= count;
        } else {
            made.count[made.loops] = count;
            made.in_box[made.loops] = box_stride;
            made.in_chunk[made.loops++] = chunk_stride * span.step;
        }
        box_stride *= span.count;
        chunk_stride *= file->chunk[p];
    }
    return made;
}

static void copy_overlap(const hpfi_inflater *inflater, const overlap *part, char *buffer,
                         hpf_index size)
{
    hpf_index trip[HPF_MAX_DIMS] = {0}, to = part->first_in_box, from = part->first_in_chunk;

    for (int l = 0; l < part->loops;) {
        copy_row(inflater, buffer + to * size, from, part->count[0], part->in_chunk[0], size);
        for (l = 1; l < part->loops; l++) {
            to += part->in_box[l];
            from += part->in_chunk[l];
            if (++trip[l] < part->count[l])
                break;
            to -= part->count[l] * part->in_box[l];
            from -= part->count[l] * part->in_chunk[l];
            trip[l] = 0;
        }
    }
}

bool hpfi_inflater_read(hpfi_inflater *inflater, const hpfi_file *file, const hpfi_file_box *box,
                        void *buffer)
{
    const hid_t dataset = ((const hpfi_hdf5_file *)file->state)->dataset;
    const hpf_index size = (hpf_index)hpfi_encoded_size(file);
    const size_t bytes = (size_t)(inflater->elements * size);
    hpf_index at[HPF_MAX_DIMS] = {0}, next[HPF_MAX_DIMS];

    for (int p = 0; p < box->ndims;) {
        hsize_t corner[HPF_MAX_DIMS];
        const overlap part = find_overlap(file, box, at, corner, next);
        const bool in_place = !inflater->shuffled && part.count[0] == inflater->elements;
        if (!in_place && hpfi_tile_buffer_grow(&inflater->inflated, bytes) != HPF_SUCCESS)
            return false;
        void *to = in_place ? (char *)buffer + part.first_in_box * size : inflater->inflated.data;
        if (!inflate_chunk(inflater, dataset, corner, to, bytes))
            return false;
        if (!in_place)
            copy_overlap(inflater, &part, buffer, size);
        for (p = 0; p < box->ndims && (at[p] = next[p]) == box->span[p].count; p++)
            at[p] = 0;
    }
    return true;
}

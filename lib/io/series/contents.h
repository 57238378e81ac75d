/* What a series holds, as its program describes it. Nothing here communicates. */
#ifndef HPFI_IO_SERIES_CONTENTS_H
#define HPFI_IO_SERIES_CONTENTS_H

#include "base/memory.h"
#include "hpfrt/series.h"

#define HPFI_TIME "time"

enum { HPFI_DIRECTIONS = 3, HPFI_FIELD_DIMS = HPF_MAX_DIMS - 1 };

/* Where along an axis a dimension's values lie. */
typedef enum {
    HPFI_CENTRES,
    HPFI_ALL_FACES,
    HPFI_LOWER_FACES,
    HPFI_UPPER_FACES,
    HPFI_INNER_FACES,
    HPFI_PLACES
} hpfi_staggering;

typedef struct {
    const char *name[HPFI_PLACES]; /* of its dimensions; NULL for the faces of points */
    hpf_index count;
    double origin, spacing;
    const double *faces, *points; /* or NULL */
} hpfi_series_axis;

typedef struct {
    size_t axis;
    hpfi_staggering place;
} hpfi_dimension;

typedef struct {
    const char *name;
    int ndims;
    hpfi_dimension dim[HPFI_FIELD_DIMS]; /* in the order of its array's indices */
    hpf_type type;                       /* or 0 for its array's */
    const hpf_range *from;
} hpfi_field;

typedef struct {
    const char *name;
    int count;
    size_t field[HPFI_DIRECTIONS];
} hpfi_field_vector;

typedef struct {
    const char *name;
    double value;
} hpfi_scalar;

typedef struct {
    const char *owner, *name, *text; /* the file's owner is "" */
} hpfi_text;

/* Empty when zeroed. */
typedef struct {
    hpfi_vector axes, fields, vectors, scalars, texts;
    hpfi_arena arena;
} hpfi_contents;

static inline const hpfi_series_axis *hpfi_axis_at(const hpfi_contents *contents, size_t number)
{
    return (const hpfi_series_axis *)contents->axes.items + number;
}

static inline const hpfi_field *hpfi_field_at(const hpfi_contents *contents, size_t number)
{
    return (const hpfi_field *)contents->fields.items + number;
}

/* An addition, and a hash of what it has been given. After a failure, undo it. */
typedef struct {
    hpfi_contents *contents;
    size_t axes, fields, vectors, scalars, texts; /* that there were before */
    uint64_t hash;
} hpfi_addition;

hpfi_addition hpfi_addition_begin(hpfi_contents *contents);
void hpfi_addition_undo(const hpfi_addition *addition);

hpf_status hpfi_add_axis(hpfi_addition *addition, const char *name, hpf_index count,
                         const hpf_axis_options *options);
hpf_status hpfi_add_field(hpfi_addition *addition, const char *name, const char *dimensions,
                          const hpf_field_options *options);
hpf_status hpfi_add_vector(hpfi_addition *addition, const char *name, const char *components);
hpf_status hpfi_add_scalar(hpfi_addition *addition, const char *name);
hpf_status hpfi_add_text(hpfi_addition *addition, const char *owner, const char *name,
                         const char *text);
void hpfi_contents_free(hpfi_contents *contents);

/* NULL if there is none. */
hpfi_scalar *hpfi_find_scalar(const hpfi_contents *contents, const char *name);

const char *hpfi_dimension_name(const hpfi_contents *contents, hpfi_dimension dim);
hpf_index hpfi_dimension_length(const hpfi_contents *contents, hpfi_dimension dim);
double hpfi_coordinate(const hpfi_contents *contents, hpfi_dimension dim, hpf_index index);
/* The number of the face at index 0. */
static inline hpf_index hpfi_first_face(hpfi_staggering place)
{
    return place == HPFI_UPPER_FACES || place == HPFI_INNER_FACES;
}

/* 0 to 2 for x, y and z, and more for an axis that is not in space. Lower ones are faster in the
 * file. */
size_t hpfi_direction(const hpfi_contents *contents, size_t axis);
/* By position in the file, the field's dimension. */
void hpfi_field_order(const hpfi_contents *contents, const hpfi_field *field, int dim[]);

#endif

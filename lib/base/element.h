/* The element types, listed once, and which operations each admits. */
#ifndef HPFI_BASE_ELEMENT_H
#define HPFI_BASE_ELEMENT_H

#include "base/status.h"

/* X(tag, C type); HPF_##tag is the hpf_type. */
#define HPFI_INTEGER_TYPES(X) X(INT8, int8_t) X(INT16, int16_t) X(INT32, int32_t) X(INT64, int64_t)
#define HPFI_REAL_TYPES(X) X(FLOAT, float) X(DOUBLE, double)
#define HPFI_COMPLEX_TYPES(X) X(FLOAT_COMPLEX, float _Complex) X(DOUBLE_COMPLEX, double _Complex)
#define HPFI_LOGICAL_TYPES(X) X(BOOL, uint8_t) X(LOGICAL, int32_t)
#define HPFI_ORDERED_TYPES(X) HPFI_INTEGER_TYPES(X) HPFI_REAL_TYPES(X)
#define HPFI_NUMERIC_TYPES(X) HPFI_ORDERED_TYPES(X) HPFI_COMPLEX_TYPES(X)

enum {
    HPFI_TYPE_COUNT = HPF_LOGICAL + 1,
    HPFI_OP_COUNT = HPF_LOGICAL_XOR + 1,
    HPFI_LARGEST_SCALAR = sizeof(double _Complex)
};

typedef struct {
    hpf_type type;
    size_t size;
} hpfi_element;

typedef enum {
    HPFI_NOT_A_TYPE,
    HPFI_INTEGER_CLASS,
    HPFI_REAL_CLASS,
    HPFI_COMPLEX_CLASS,
    HPFI_LOGICAL_CLASS,
    HPFI_OPAQUE_CLASS
} hpfi_type_class;

typedef struct {
    const char *name;
    size_t size; /* 0 for HPF_OPAQUE */
    hpfi_type_class class_of;
} hpfi_type_info;

/* By hpf_type. Ask this table: the order of the enumeration means nothing. */
extern const hpfi_type_info hpfi_types[HPFI_TYPE_COUNT];

#define HPFI_FOR_TYPES(type) for (hpf_type type = (hpf_type)1; (int)type < HPFI_TYPE_COUNT; type++)

static inline hpfi_type_class hpfi_type_class_of(hpf_type type)
{
    return (unsigned)type < HPFI_TYPE_COUNT ? hpfi_types[type].class_of : HPFI_NOT_A_TYPE;
}

static inline bool hpfi_type_is_integer(hpf_type type)
{
    return hpfi_type_class_of(type) == HPFI_INTEGER_CLASS;
}

static inline bool hpfi_type_is_real(hpf_type type)
{
    return hpfi_type_class_of(type) == HPFI_REAL_CLASS;
}

static inline bool hpfi_type_is_complex(hpf_type type)
{
    return hpfi_type_class_of(type) == HPFI_COMPLEX_CLASS;
}

static inline bool hpfi_type_is_floating(hpf_type type)
{
    return hpfi_type_is_real(type) || hpfi_type_is_complex(type);
}

static inline bool hpfi_type_is_ordered(hpf_type type)
{
    return hpfi_type_is_integer(type) || hpfi_type_is_real(type);
}

static inline bool hpfi_type_is_numeric(hpf_type type)
{
    return hpfi_type_is_integer(type) || hpfi_type_is_floating(type);
}

static inline bool hpfi_type_is_logical(hpf_type type)
{
    return hpfi_type_class_of(type) == HPFI_LOGICAL_CLASS;
}

/* The form in which masks are read, and truths are counted. */
#define HPFI_BOOLEAN ((hpfi_element){HPF_BOOL, sizeof(bool)})

/* Check a caller's type; `size` is needed for HPF_OPAQUE, and otherwise 0 or the type's own. */
hpf_status hpfi_element_make(hpf_type type, size_t size, hpfi_element *element);
/* Whether `op` is an operation, and one that elements of `type` admit. */
hpf_status hpfi_op_check(hpf_op op, hpf_type type);
/* Whether values of `from` can be stored in `to`: the same type, two numeric ones, or two logical
 * ones. */
hpf_status hpfi_conversion_check(hpfi_element to, hpfi_element from);

const char *hpfi_type_name(hpf_type type);
const char *hpfi_op_name(hpf_op op);

#endif

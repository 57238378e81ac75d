/* The table of element types, and checks of the types and operations that callers name. */
#include "base/element.h"

#include "base/arith.h"

#define INTEGER_ROW(tag, T) [HPF_##tag] = {"HPF_" #tag, sizeof(T), HPFI_INTEGER_CLASS},
#define REAL_ROW(tag, T) [HPF_##tag] = {"HPF_" #tag, sizeof(T), HPFI_REAL_CLASS},
#define COMPLEX_ROW(tag, T) [HPF_##tag] = {"HPF_" #tag, sizeof(T), HPFI_COMPLEX_CLASS},

const hpfi_type_info hpfi_types[HPFI_TYPE_COUNT] = {
    [HPF_BOOL] = {"HPF_BOOL", sizeof(bool), HPFI_LOGICAL_CLASS},
    [HPF_LOGICAL] = {"HPF_LOGICAL", sizeof(int32_t), HPFI_LOGICAL_CLASS},
    [HPF_OPAQUE] = {"HPF_OPAQUE", 0, HPFI_OPAQUE_CLASS},
    HPFI_INTEGER_TYPES(INTEGER_ROW) HPFI_REAL_TYPES(REAL_ROW) HPFI_COMPLEX_TYPES(COMPLEX_ROW)};

static bool is_type(hpf_type type)
{
    return hpfi_type_class_of(type) != HPFI_NOT_A_TYPE;
}

const char *hpfi_type_name(hpf_type type)
{
    return is_type(type) ? hpfi_types[type].name : "an unknown type";
}

const char *hpfi_op_name(hpf_op op)
{
    static const char *const names[HPFI_OP_COUNT] = {
        "HPF_COPY",        "HPF_SUM",        "HPF_PRODUCT",    "HPF_MAX",
        "HPF_MIN",         "HPF_BIT_AND",    "HPF_BIT_OR",     "HPF_BIT_XOR",
        "HPF_LOGICAL_AND", "HPF_LOGICAL_OR", "HPF_LOGICAL_XOR"};
    return (unsigned)op < HPFI_OP_COUNT ? names[op] : "an unknown operation";
}

hpf_status hpfi_element_make(hpf_type type, size_t size, hpfi_element *element)
{
    if (!is_type(type))
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not an element type%s", (int)type,
                         type ? "" : "; was `type` left out?");
    if (type == HPF_OPAQUE && size == 0)
        return HPFI_FAIL(HPF_ERR_ARG, "HPF_OPAQUE needs an element_size");
    if (size > (size_t)HPFI_INDEX_LIMIT)
        return HPFI_FAIL(HPF_ERR_LIMIT, "element_size %zu exceeds the limit of 2^60 bytes", size);
    if (type != HPF_OPAQUE && size != 0 && size != hpfi_types[type].size)
        return HPFI_FAIL(HPF_ERR_ARG, "element_size is %zu, but %s takes %zu bytes", size,
                         hpfi_type_name(type), hpfi_types[type].size);
    *element = (hpfi_element){type, type == HPF_OPAQUE ? size : hpfi_types[type].size};
    return HPF_SUCCESS;
}

static bool admits(hpf_type type, hpf_op op)
{
    if (op >= HPF_LOGICAL_AND)
        return hpfi_type_is_logical(type);
    if (op >= HPF_BIT_AND)
        return hpfi_type_is_integer(type);
    if (op >= HPF_MAX)
        return hpfi_type_is_ordered(type);
    return op == HPF_COPY || hpfi_type_is_numeric(type);
}

hpf_status hpfi_op_check(hpf_op op, hpf_type type)
{
    if ((unsigned)op >= HPFI_OP_COUNT)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not an operation", (int)op);
    if (!admits(type, op))
        return HPFI_FAIL(HPF_ERR_ARG, "%s is not defined on %s", hpfi_op_name(op),
                         hpfi_type_name(type));
    return HPF_SUCCESS;
}

hpf_status hpfi_conversion_check(hpfi_element to, hpfi_element from)
{
    if ((to.type == from.type && to.size == from.size) ||
        (hpfi_type_is_numeric(to.type) && hpfi_type_is_numeric(from.type)) ||
        (hpfi_type_is_logical(to.type) && hpfi_type_is_logical(from.type)))
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG, "%s of %zu bytes cannot be converted to %s of %zu bytes",
                     hpfi_type_name(from.type), from.size, hpfi_type_name(to.type), to.size);
}

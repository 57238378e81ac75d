/* What Fortran cannot do with its own array descriptors. Only support.f90 and typed.inc call it. */
#include <ISO_Fortran_binding.h>
#include <hpfrt/types.h>
#include <string.h>

enum { MOST_DIMS = 15 };

/* The type `layout` of support.f90. */
typedef struct {
    char *address;
    hpf_index count, element_size;
    hpf_index extent[MOST_DIMS], step[MOST_DIMS]; /* steps are in bytes */
    int type, rank;
    bool contiguous;
} layout;

void hpfi_fortran_describe(const CFI_cdesc_t *variable, layout *described);
void hpfi_fortran_copy(const layout *variable, char *dense, bool to_dense);

/* The standard gives default LOGICAL no code. gfortran has one of its own, and flang takes this. */
#ifdef CFI_type_Logical
#define DEFAULT_LOGICAL (CFI_type_Logical + (4 << CFI_type_kind_shift))
#else
#define DEFAULT_LOGICAL CFI_type_int_least32_t
#endif

static hpf_type type_of(CFI_type_t type)
{
    static const CFI_type_t types[] = {[HPF_INT8] = CFI_type_int8_t,
                                       [HPF_INT16] = CFI_type_int16_t,
                                       [HPF_INT32] = CFI_type_int32_t,
                                       [HPF_INT64] = CFI_type_int64_t,
                                       [HPF_FLOAT] = CFI_type_float,
                                       [HPF_DOUBLE] = CFI_type_double,
                                       [HPF_FLOAT_COMPLEX] = CFI_type_float_Complex,
                                       [HPF_DOUBLE_COMPLEX] = CFI_type_double_Complex,
                                       [HPF_BOOL] = CFI_type_Bool,
                                       [HPF_LOGICAL] = DEFAULT_LOGICAL};

    for (size_t ours = 1; ours < sizeof types / sizeof *types; ours++)
        if (ours != HPF_OPAQUE && types[ours] == type)
            return (hpf_type)ours;
    return HPF_OPAQUE;
}

void hpfi_fortran_describe(const CFI_cdesc_t *variable, layout *described)
{
    *described = (layout){.address = variable->base_addr,
                          .count = 1,
                          .element_size = (hpf_index)variable->elem_len,
                          .type = (int)type_of(variable->type),
                          .rank = variable->rank,
                          .contiguous = true};
    for (int d = 0; d < variable->rank; d++) {
        const hpf_index extent = variable->dim[d].extent > 0 ? variable->dim[d].extent : 0;

        described->extent[d] = extent;
        described->step[d] = variable->dim[d].sm;
        if (extent > 1 && described->step[d] != described->count * described->element_size)
            described->contiguous = false;
        described->count *= extent;
    }
    described->contiguous |= described->count == 0;
}

/* Between a variable and its elements end to end. */
void hpfi_fortran_copy(const layout *variable, char *dense, bool to_dense)
{
    const size_t size = (size_t)variable->element_size;
    hpf_index at[MOST_DIMS] = {0}, offset = 0;

    for (hpf_index n = 0; n < variable->count; n++, dense += size) {
        char *element = variable->address + offset;

        memcpy(to_dense ? dense : element, to_dense ? element : dense, size);
        for (int d = 0; d < variable->rank; d++) {
            offset += variable->step[d];
            if (++at[d] < variable->extent[d])
                break;
            offset -= at[d] * variable->step[d];
            at[d] = 0;
        }
    }
}

/* Pointer assignment with any strides, which neither Fortran nor CFI_section() can express. */
static void point(CFI_cdesc_t *pointer, void *base, const hpf_bounds bounds[],
                  const hpf_index stride[])
{
    static max_align_t nothing;

    pointer->base_addr = base ? base : &nothing;
    for (int d = 0; d < pointer->rank; d++) {
        pointer->dim[d].lower_bound = bounds[d].lo;
        pointer->dim[d].extent = bounds[d].hi - bounds[d].lo + 1;
        pointer->dim[d].sm = stride[d] * (hpf_index)pointer->elem_len;
    }
}

/* A pointer dummy needs a type, and a binding label may have only one interface. */
#define POINTER_TO(type)                                                                           \
    void hpfi_fortran_point_##type(CFI_cdesc_t *pointer, void *base, const hpf_bounds bounds[],    \
                                   const hpf_index stride[]);                                      \
    void hpfi_fortran_point_##type(CFI_cdesc_t *pointer, void *base, const hpf_bounds bounds[],    \
                                   const hpf_index stride[])                                       \
    {                                                                                              \
        point(pointer, base, bounds, stride);                                                      \
    }
POINTER_TO(int8)
POINTER_TO(int16)
POINTER_TO(int32)
POINTER_TO(int64)
POINTER_TO(float)
POINTER_TO(double)
POINTER_TO(float_complex)
POINTER_TO(double_complex)
POINTER_TO(c_bool)
POINTER_TO(logical)

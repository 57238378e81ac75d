/* The product of two matrices on a GPU, by cuBLAS or by the kernel for integers. */
#include "device/driver.h"
#include "device/ops/ops.h"

#include <string.h>

static hpf_status cublas_status(const hpfi_device *device, int code, const char *doing)
{
    if (code == 0)
        return HPF_SUCCESS;
    return HPFI_FAIL(code == HPFI_CUBLAS_OUT_OF_MEMORY ? HPF_ERR_NOMEM : HPF_ERR_DEVICE,
                     "cannot %s: %s", doing, device->cublas.error_text(code));
}

hpf_status hpfi_device_load_cublas(hpfi_device *device)
{
    hpfi_cublas *cublas = &device->cublas;
#define ENTRY(member, symbol, result, parameters) {#symbol, (void *)&cublas->member},
    const struct {
        const char *name;
        void *member;
    } calls[] = {HPFI_CUBLAS_CALLS(ENTRY)};
    void *symbol = NULL, *handle = NULL;

    if (cublas->handle)
        return HPF_SUCCESS;
    for (size_t c = 0; c < sizeof calls / sizeof *calls; c++) {
        HPFI_PASS(hpfi_device_find(&hpfi_cublas_library, calls[c].name, &symbol));
        memcpy(calls[c].member, (const void *)&symbol, sizeof symbol);
    }
    hpfi_device_enter(device);
    HPFI_PASS(cublas_status(device, cublas->create(&handle), "start cuBLAS"));
    cublas->handle = handle;
    return HPF_SUCCESS;
}

/* The distance between its columns if it is stored by columns, and otherwise 0. */
static hpf_index leading_of(hpfi_matrix m)
{
    const hpf_index leading = m.columns == 1 ? m.rows : m.across;

    return (m.down == 1 || m.rows == 1) && leading >= m.rows ? leading : 0;
}

bool hpfi_device_product_takes(hpfi_element element, hpfi_matrix matrix)
{
    return !hpfi_type_is_floating(element.type) || matrix.rows == 0 || matrix.columns == 0 ||
           leading_of(matrix) > 0 || leading_of(hpfi_matrix_transposed(matrix)) > 0;
}

/* `c` is stored by columns. */
static hpf_status multiply_by_cublas(hpfi_device *device, hpf_type type, hpfi_matrix c,
                                     hpfi_matrix a, hpfi_matrix b, bool adds)
{
    /* The real part of a complex number serves as a real. */
    static const float singles[][2] = {{0, 0}, {1, 0}};
    static _Alignas(16) const double doubles[][2] = {{0, 0}, {1, 0}};
    const hpfi_cublas *cublas = &device->cublas;
    const bool single = type == HPF_FLOAT || type == HPF_FLOAT_COMPLEX;
    const bool turn_a = leading_of(a) == 0, turn_b = leading_of(b) == 0;
    hpfi_cublas_gemm *gemm = hpfi_type_is_real(type) ? (single ? cublas->sgemm : cublas->dgemm)
                                                     : (single ? cublas->cgemm : cublas->zgemm);
    const char *doing = "multiply matrices with cuBLAS";
    HPFI_DEVICE_WORK(device, HPFI_GPU_KERNEL);

    hpfi_device_enter(device);
    HPFI_PASS(cublas_status(device, cublas->set_stream(cublas->handle, device->stream), doing));
    return cublas_status(device,
                         gemm(cublas->handle, turn_a, turn_b, c.rows, c.columns, a.columns,
                              single ? (const void *)singles[1] : doubles[1], a.data,
                              leading_of(turn_a ? hpfi_matrix_transposed(a) : a), b.data,
                              leading_of(turn_b ? hpfi_matrix_transposed(b) : b),
                              single ? (const void *)singles[adds] : doubles[adds], c.data,
                              leading_of(c)),
                         doing);
}

static hpf_status multiply_integers(hpfi_device *device, hpfi_element element, hpfi_matrix c,
                                    hpfi_matrix a, hpfi_matrix b, bool adds)
{
    const hpf_index size = (hpf_index)element.size;
    hpfi_product_args task = {c.data,
                              a.data,
                              b.data,
                              {c.down * size, c.across * size},
                              {a.down * size, a.across * size},
                              {b.down * size, b.across * size},
                              c.rows,
                              c.columns,
                              a.columns,
                              (int)size,
                              hpfi_type_is_logical(element.type),
                              adds};
    const hpf_index tiles =
        hpfi_ceil_div(c.rows, HPFI_PRODUCT_EDGE) * hpfi_ceil_div(c.columns, HPFI_PRODUCT_EDGE);

    return hpfi_device_launch(device, HPFI_MULTIPLY_INTEGERS, (unsigned)tiles, (void *[]){&task});
}

hpf_status hpfi_device_product(hpfi_device *device, hpfi_element element, hpfi_matrix c,
                               hpfi_matrix a, hpfi_matrix b, bool adds)
{
    if (c.rows == 0 || c.columns == 0)
        return HPF_SUCCESS;
    if (a.columns == 0)
        return hpfi_device_zero(device, c.data,
                                adds ? 0 : (size_t)(c.rows * c.columns) * element.size);
    if (!hpfi_type_is_floating(element.type))
        return multiply_integers(device, element, c, a, b, adds);
    if (leading_of(c) > 0)
        return multiply_by_cublas(device, element.type, c, a, b, adds);
    return multiply_by_cublas(device, element.type, hpfi_matrix_transposed(c),
                              hpfi_matrix_transposed(b), hpfi_matrix_transposed(a), adds);
}

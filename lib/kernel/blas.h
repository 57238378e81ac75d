/* Matrix products by the CBLAS that configure chose. It is loaded when it is first needed: linked
 * in, it would start threads before main() and bring Fortran's libraries into every program. */
#ifndef HPFI_KERNEL_BLAS_H
#define HPFI_KERNEL_BLAS_H

#include "kernel/product.h"

/* Succeeds at once in a build without a CBLAS. */
hpf_status hpfi_blas_load(void);

/* As hpfi_product(). False, with nothing done, if no CBLAS is loaded or it has no such product. */
bool hpfi_blas_product(hpf_type type, hpfi_matrix c, hpfi_matrix a, hpfi_matrix b, bool adds);

#endif

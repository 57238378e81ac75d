/* Loading a CBLAS, and calling it on the library's threads. */
#include "kernel/blas.h"

#include "base/threads.h"

#include <dlfcn.h>
#include <limits.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifndef HAVE_CBLAS_FILE
#define HAVE_CBLAS_FILE ""
#endif

/* These values and types are the same in every CBLAS, so that no header is needed. */
enum { COLUMN_MAJOR = 102, NOT_TRANSPOSED = 111, TRANSPOSED = 112 };
#define ROUTINES(Scalar)                                                                           \
    struct {                                                                                       \
        void (*gemv)(int, int, int, int, Scalar, const void *, int, const void *, int, Scalar,     \
                     void *, int);                                                                 \
        void (*gemm)(int, int, int, int, int, int, Scalar, const void *, int, const void *, int,   \
                     Scalar, void *, int);                                                         \
    }

static struct {
    ROUTINES(float) s;
    ROUTINES(double) d;
    ROUTINES(const void *) c, z;
    /* NULL in a CBLAS that follows OpenMP, or has no threads. */
    int (*get_threads)(void);
    void (*set_threads)(int);
    _Atomic bool is_loaded;
    char failure[HPFI_MESSAGE_SIZE / 2];
} blas;

static bool find(void *library, const char *name, void *member)
{
    void *symbol = dlsym(library, name);

    memcpy(member, (const void *)&symbol, sizeof symbol);
    return symbol != NULL;
}

static void find_thread_count(void *library)
{
    static const char *const names[][2] = {
        {"openblas_get_num_threads", "openblas_set_num_threads"},
        {"flexiblas_get_num_threads", "flexiblas_set_num_threads"},
        {"MKL_Get_Max_Threads", "MKL_Set_Num_Threads"}};

    for (size_t n = 0; n < sizeof names / sizeof *names; n++)
        if (find(library, names[n][0], (void *)&blas.get_threads) &&
            find(library, names[n][1], (void *)&blas.set_threads))
            return;
    blas.get_threads = NULL;
}

#define FIND(letter, routine) find(library, "cblas_" #letter #routine, (void *)&blas.letter.routine)

static void load(void)
{
    const int program_threads = omp_get_max_threads();
    /* Never closed, since it may have started threads. */
    void *library = dlopen(HAVE_CBLAS_FILE, RTLD_LAZY | RTLD_LOCAL);

    if (library && FIND(s, gemv) && FIND(s, gemm) && FIND(d, gemv) && FIND(d, gemm) &&
        FIND(c, gemv) && FIND(c, gemm) && FIND(z, gemv) && FIND(z, gemm)) {
        find_thread_count(library);
        blas.is_loaded = true;
    } else {
        snprintf(blas.failure, sizeof blas.failure, "%s", dlerror());
    }
    omp_set_num_threads(program_threads);
}

hpf_status hpfi_blas_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (sizeof HAVE_CBLAS_FILE == 1)
        return HPF_SUCCESS;
    pthread_once(&once, load);
    if (blas.is_loaded)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                     "cannot load the CBLAS: %s; install it, or configure libhpfrt --without-cblas",
                     blas.failure);
}

/* A matrix as CBLAS takes it: by columns, or the transpose of one that is. */
typedef struct {
    int stored, rows, columns, leading;
} blas_form;

static bool by_columns(hpfi_matrix m, int stored, blas_form *form)
{
    const hpf_index leading = m.columns == 1 ? m.rows : m.across;

    *form = (blas_form){stored, (int)m.rows, (int)m.columns, (int)leading};
    return (m.down == 1 || m.rows == 1) && leading >= m.rows && leading <= INT_MAX &&
           m.columns <= INT_MAX;
}

static bool suits_blas(hpfi_matrix m, blas_form *form)
{
    return by_columns(m, NOT_TRANSPOSED, form) ||
           by_columns(hpfi_matrix_transposed(m), TRANSPOSED, form);
}

/* A product with one column is a gemv, which is far faster there. */
#define CALL_BLAS(letter, T, PASS)                                                                 \
    if (c.columns == 1)                                                                            \
        blas.letter.gemv(COLUMN_MAJOR, fa.stored, fa.rows, fa.columns, PASS(T){1}, a.data,         \
                         fa.leading, b.data, fb.stored == TRANSPOSED ? fb.leading : 1,             \
                         PASS(T){adds}, c.data, 1);                                                \
    else                                                                                           \
        blas.letter.gemm(COLUMN_MAJOR, fa.stored, fb.stored, fc.rows, fc.columns, (int)a.columns,  \
                         PASS(T){1}, a.data, fa.leading, b.data, fb.leading, PASS(T){adds},        \
                         c.data, fc.leading)

bool hpfi_blas_product(hpf_type type, hpfi_matrix c, hpfi_matrix a, hpfi_matrix b, bool adds)
{
    blas_form fa, fb, fc;

    if (!blas.is_loaded || !hpfi_type_is_floating(type) || !by_columns(c, NOT_TRANSPOSED, &fc) ||
        !suits_blas(a, &fa) || !suits_blas(b, &fb))
        return false;
    /* The CBLAS would take every core, whatever the rank's share of them. */
    const int program_threads = omp_get_max_threads(), threads = hpfi_threads();
    const int blas_threads = blas.get_threads ? blas.get_threads() : 0;
    omp_set_num_threads(threads);
    if (blas.get_threads)
        blas.set_threads(threads);
    if (type == HPF_FLOAT) {
        CALL_BLAS(s, float, );
    } else if (type == HPF_DOUBLE) {
        CALL_BLAS(d, double, );
    } else if (type == HPF_FLOAT_COMPLEX) {
        CALL_BLAS(c, float _Complex, &);
    } else {
        CALL_BLAS(z, double _Complex, &);
    }
    if (blas.get_threads)
        blas.set_threads(blas_threads);
    /* Last, because a CBLAS that is built on OpenMP sets OpenMP's count with its own. */
    omp_set_num_threads(program_threads);
    return true;
}

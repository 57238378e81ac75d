/* Stand-ins for cuBLAS and for the module of CUB's sort, which work on the emulator's streams. */
#include "threads.h"

#include "device/ops/radix_sort.h"

#include <complex>

namespace
{

enum { INVALID_VALUE = 7 };

/* `given` is the handle, which holds its stream. */
template <class T>
int gemm(void *given, int turn_a, int turn_b, int64_t m, int64_t n, int64_t k, T alpha, const T *a,
         int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc)
{
    if (lda < max<int64_t>(turn_a ? k : m, 1) || ldb < max<int64_t>(turn_b ? n : k, 1) || ldc < m)
        return INVALID_VALUE;
    return emulate_launch(1, 1, *static_cast<cudaStream_t *>(given), [=] {
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = 0; i < m; i++) {
                T sum = 0, &cell = c[i + j * ldc];
                for (int64_t l = 0; l < k; l++)
                    sum += a[turn_a ? l + i * lda : i + l * lda] *
                           b[turn_b ? j + l * ldb : l + j * ldb];
                cell = alpha * sum + (beta == T(0) ? T(0) : beta * cell);
            }
    });
}

template <class Word> void sort(hpfi_radix_task task)
{
    const int above = 8 * sizeof(Word) - task.end_bit;
    const auto digits = [&](Word word) { return Word(word << above) >> (above + task.first_bit); };
    Word *sorted = static_cast<Word *>(memcpy(task.spare, task.words, task.count * sizeof(Word)));

    std::stable_sort(sorted, sorted + task.count,
                     [&](Word a, Word b) { return digits(a) < digits(b); });
}

} // namespace

#define GEMM(letter, T)                                                                            \
    int cublas##letter##gemm_v2_64(void *handle, int turn_a, int turn_b, int64_t m, int64_t n,     \
                                   int64_t k, const T *alpha, const T *a, int64_t lda, const T *b, \
                                   int64_t ldb, const T *beta, T *c, int64_t ldc)                  \
    {                                                                                              \
        return gemm(handle, turn_a, turn_b, m, n, k, *alpha, a, lda, b, ldb, *beta, c, ldc);       \
    }

/* clang-format off */
extern "C" {
const char *cublasGetStatusString() { return "a leading dimension is too small"; }
int cublasCreate_v2(cudaStream_t **handle) { return *handle = new cudaStream_t(), 0; }
int cublasDestroy_v2(cudaStream_t *handle) { return delete handle, 0; }
int cublasSetStream_v2(cudaStream_t *handle, cudaStream_t stream) { return *handle = stream, 0; }
GEMM(S, float)
GEMM(D, double)
GEMM(C, std::complex<float>)
GEMM(Z, std::complex<double>)
/* clang-format on */

const char *hpfi_radix_sort(hpfi_radix_task *task, void *stream)
{
    const auto of_width = task->word_size == sizeof(uint32_t)   ? sort<uint32_t>
                          : task->word_size == sizeof(uint64_t) ? sort<uint64_t>
                                                                : sort<__uint128_t>;

    task->room_bytes = 1;
    if (!task->room)
        return nullptr;
    emulate_launch(1, 1, static_cast<cudaStream_t>(stream), std::bind(of_width, *task));
    std::swap(task->words, task->spare);
    return nullptr;
}
}

/* A folder for a test's files, and arrays of numbered elements to put there. All are collective but
 * in_folder(). */
#ifndef TEST_PARALLEL_FOLDER_H
#define TEST_PARALLEL_FOLDER_H

#include "parallel/job.h"

void make_folder(void);
/* It lasts until the next call. */
const char *in_folder(const char *name);
/* No partial file may be left. */
void remove_folder(void);

/* Of HPF_INT64. */
hpf_array *array_on(int ndims, const hpf_bounds bounds[], const char *text, hpf_order order);
/* The elements become `factor`, twice that, and so on. */
void count_up(hpf_array *array, hpf_index count, int64_t factor);
void assert_equal(const hpf_array *a, const hpf_array *b, hpf_index count);

/* Only in jobs of up to 3 ranks: collective writes spin, and larger jobs lack the cores. */
void write_in_pieces_of(const char *bytes);

#endif

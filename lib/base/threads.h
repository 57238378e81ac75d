/* The library's own count of OpenMP threads, kept apart from that of the program around it. */
#ifndef HPFI_BASE_THREADS_H
#define HPFI_BASE_THREADS_H

/* For the num_threads clause of every parallel region; never above omp_get_max_threads(). */
int hpfi_threads(void);

/* Use at most `share` threads for as long as the program leaves OpenMP's default alone. */
void hpfi_threads_limit(int share);

#endif

/* Names for the program's functions, in messages and reports. */
#ifndef HPFI_BASE_SYMBOLS_H
#define HPFI_BASE_SYMBOLS_H

#include <stddef.h>

/* "(kernel relax)"; or without a symbol, its offset in its file. That is the same on all ranks, and
 * addr2line can name it. */
void hpfi_name_kernel(void (*kernel)(void), char *name, size_t size);

#endif

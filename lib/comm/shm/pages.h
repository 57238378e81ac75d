/* Page sizes, and mappings that huge pages can back. */
#ifndef HPFI_COMM_SHM_PAGES_H
#define HPFI_COMM_SHM_PAGES_H

#include <stddef.h>

enum { HPFI_HUGE_PAGE = 2 << 20 };

/* `bytes` rounded up to whole pages. */
size_t hpfi_whole_pages(size_t bytes);

/* Private zeroed pages, aligned to a huge page if they fill one; NULL on failure. */
char *hpfi_pages_map(size_t bytes);
/* The same for a shared mapping of part of a file. */
char *hpfi_pages_map_file(int descriptor, size_t offset, size_t bytes);

#endif

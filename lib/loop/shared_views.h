/* Dependences that a loop hides by reaching one array through two views, or a view and its parent.
 */
#ifndef HPFI_LOOP_SHARED_VIEWS_H
#define HPFI_LOOP_SHARED_VIEWS_H

#include "loop/declaration.h"

/* Refuse a use that touches an element which another iteration stores to under another name. All
 * ranks get the same answer. */
hpf_status hpfi_use_check_shared_views(const hpfi_declaration *declaration, int use);

#endif

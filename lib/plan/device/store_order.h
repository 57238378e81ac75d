/* Which stores of an exchange a device may make at once, where their order matters. */
#ifndef HPFI_PLAN_DEVICE_STORE_ORDER_H
#define HPFI_PLAN_DEVICE_STORE_ORDER_H

#include "plan/exchange.h"

/* Give each store the first wave after those of the earlier stores that it could meet. */
hpf_status hpfi_exchange_order_stores(hpfi_exchange *exchange);

#endif

/* This process's place among all the job's ranks on its node. A context may hold only some of
 * them, as in an ensemble, and the others compete for the same processors, memory and GPUs. */
#ifndef HPFI_COMM_REAL_NODE_H
#define HPFI_COMM_REAL_NODE_H

/* Take in what a new context knows: this process's rank among its ranks on the node, how many
 * those are, how many of them may run on the same processors as this one, and its whole size.
 * Sets the library's count of threads. Local. */
void hpfi_real_node_learn(int node_rank, int node_size, int on_my_processors, int context_size);

int hpfi_real_node_rank(void);
int hpfi_real_node_size(void);

#endif

/* Running the compiler, and the folder of files made for it. */
#ifndef FC_PROCESS_H
#define FC_PROCESS_H

/* Run a command, whose words end with NULL, and return its exit status. */
int run_command(const char *const words[]);

/* A new folder, which goes with its contents when the program ends. */
const char *scratch_folder(void);

#endif

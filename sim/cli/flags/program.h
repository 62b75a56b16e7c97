/* How every program begins and ends. */
#ifndef AMBIENCE_SIM_PROGRAM_H
#define AMBIENCE_SIM_PROGRAM_H

#include "base/problem.h"

enum { EXIT_BAD_DATA = 1, EXIT_WRONG_CALL = 2 };

/* argv[0] is the command's own name. */
typedef bool command_function(int argc, char **argv, problem *error);

/* Prints the problem unless `ok`, checks that standard output was written, and gives the exit
 * status. */
int end_program(bool ok, problem *error);

/* Runs a command, and then end_program. A sibling program's main is `return
 * run_program(view_command, argc, argv);`. */
int run_program(command_function *command, int argc, char **argv);

/* Replaces this process with the sibling `program`, with argv[1] onwards as its arguments. Returns
 * only on failure; `needs` names the libraries without which the build leaves that program out. */
bool hand_over(const char *program, const char *needs, char **argv, problem *error);

#endif

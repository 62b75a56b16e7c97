/* A command's --help, from its tables. The man page is made from this text; see cli/man. */
#ifndef AMBIENCE_SIM_HELP_H
#define AMBIENCE_SIM_HELP_H

#include "cli/flags/option_table.h"

void print_help(const command_line *line);

#endif

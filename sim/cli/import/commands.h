/* What the program ambience-import does. */
#ifndef AMBIENCE_SIM_IMPORT_COMMANDS_H
#define AMBIENCE_SIM_IMPORT_COMMANDS_H

#include "cli/flags/program.h"

command_function import_command;
command_function geotiff_command;

#endif

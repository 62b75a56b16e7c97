/* The commands that the `ambience` program runs itself. */
#ifndef AMBIENCE_SIM_COMMANDS_H
#define AMBIENCE_SIM_COMMANDS_H

#include "cli/flags/program.h"

command_function devices_command;
command_function export_command;
command_function inspect_command;
command_function new_command;
command_function run_command;
command_function sample_command;

#endif

/* `ambience run`: a city without a display. */
#ifndef AMBIENCE_SIM_RUN_H
#define AMBIENCE_SIM_RUN_H

#include "cli/flags/program.h"

command_function run_command;

#endif

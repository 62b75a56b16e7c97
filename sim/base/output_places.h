/* For a command with several outputs: whether two of them would end up in one place. */
#ifndef AMBIENCE_SIM_OUTPUT_PLACES_H
#define AMBIENCE_SIM_OUTPUT_PLACES_H

#include "base/output_file.h"

/* Each is false if either is NULL or closed. */
bool same_stream(FILE *first, FILE *second);
bool same_destination(const output_file *first, const output_file *second);

#endif

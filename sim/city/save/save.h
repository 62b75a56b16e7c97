/* A whole city in one self-contained file, whose format is in docs/saves.md. */
#ifndef AMBIENCE_SIM_SAVE_H
#define AMBIENCE_SIM_SAVE_H

#include "base/input_file.h"
#include "base/output_file.h"
#include "city/city.h"

/* The file appears whole or not at all, and a failure leaves an older one as it was. */
bool save_write(const city_state *city, const char *path, problem *error);

/* The same into an open file, which the caller then commits. */
bool save_write_stream(const city_state *city, output_file *file, problem *error);

/* Makes a city in exactly the saved state, its field included, with no refresh. `file` must be
 * newly opened, and `device` is as for city_create. The error names the file and the cause. */
bool save_read(input *file, amb_device *device, city_state **city, problem *error);

#endif

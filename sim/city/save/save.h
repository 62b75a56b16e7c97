/* A whole city in one self-contained file, whose format is in docs/saves.md. */
#ifndef AMBIENCE_SIM_SAVE_H
#define AMBIENCE_SIM_SAVE_H

#include "base/output_file.h"
#include "city/city.h"

/* The file appears whole or not at all, and a failure leaves an older one as it was. */
bool save_write(const city_state *city, const char *path, problem *error);

/* Makes a new city that stands exactly where the saved one stood, its field included: there is no
 * refresh. `device` is as for city_create. The error names the file and the cause. */
bool save_read(const char *path, amb_device *device, city_state **city, problem *error);

/* The same on what is open already, and stays so. Reading needs a stream that can seek, and
 * takes links as relative to the current folder. */
bool save_write_stream(const city_state *city, output_file *file, problem *error);
bool save_read_stream(FILE *stream, amb_device *device, city_state **city, problem *error);

/* Whether bytes begin as a save does. */
bool save_has_magic(const void *bytes, size_t length);

#endif

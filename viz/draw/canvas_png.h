#ifndef AMBIENCE_VIZ_SNAPSHOT_H
#define AMBIENCE_VIZ_SNAPSHOT_H

#include "base/output_file.h"
#include "draw/canvas.h"

/* Writes a canvas as PNG and commits the file. `credit`, which may be NULL, goes into its text. The
 * pixels are borrowed meanwhile, and left as they were. */
bool canvas_write_png(const canvas *source, output_file *file, const char *credit, problem *error);

#endif

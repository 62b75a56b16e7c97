#ifndef AMBIENCE_VIZ_CANVAS_PNG_H
#define AMBIENCE_VIZ_CANVAS_PNG_H

#include "base/output_file.h"
#include "draw/canvas.h"

/* Writes a canvas as PNG and commits the file. `credit`, which may be NULL, goes into its text. The
 * pixels are reordered in place for the write, and restored afterwards. */
bool canvas_write_png(const canvas *source, output_file *file, const char *credit, problem *error);

#endif

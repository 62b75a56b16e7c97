/* A .field file: exactly the bytes of amb_field_write, so that a game needs no more than
 * amb_field_read. */
#ifndef AMBIENCE_SIM_FIELD_FILE_H
#define AMBIENCE_SIM_FIELD_FILE_H

#include "base/input_file.h"
#include "base/output_file.h"

#include <ambience/field.h>

/* Whether bytes begin as a stored field does, which no text can. */
bool field_file_has_header(const void *bytes, size_t length);

/* The caller destroys the field. `device` may be NULL. */
bool field_file_read(input *file, amb_device *device, amb_field **field, problem *error);

/* Writes into an open file, which the caller then commits. */
bool field_file_write(output_file *file, const amb_field *field, problem *error);

#endif

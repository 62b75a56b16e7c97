/* Writes PNG pictures. */
#ifndef AMBIENCE_SIM_PNG_FILE_H
#define AMBIENCE_SIM_PNG_FILE_H

#include "base/output_file.h"

typedef enum picture_format {
    PICTURE_RGBA8, /* bytes in the order red, green, blue, alpha */
    PICTURE_GREY16 /* uint16_t, linear */
} picture_format;

typedef struct picture_text {
    const char *key;  /* ASCII, such as "Copyright" */
    const char *text; /* UTF-8; NULL leaves the entry out */
} picture_text;

typedef struct picture {
    picture_format format;
    uint32_t width;
    uint32_t height;
    const void *pixels; /* top row first */
    size_t row_bytes;   /* 0 for no gaps */
    const picture_text *texts;
    size_t text_count;
} picture;

/* Writes into an open file, which the caller then commits. */
bool png_file_write(output_file *file, const picture *image, problem *error);

#endif

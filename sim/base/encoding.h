/* Bytes to UTF-8 text, for every reader. ICU recognises the encoding, decodes it and validates it.
 */
#ifndef AMBIENCE_SIM_ENCODING_H
#define AMBIENCE_SIM_ENCODING_H

#include "base/input_file.h"

typedef enum text_encoding {
    ENCODING_AUTO,
    ENCODING_UTF8,
    ENCODING_UTF16LE,
    ENCODING_UTF16BE,
    ENCODING_WINDOWS_1252
} text_encoding;

/* The bytes that are read at a time, and the most UTF-8 that they can become. */
enum { RAW_PART_BYTES = 64 << 10, TEXT_PART_BYTES = 3 * (RAW_PART_BYTES + 8) };

/* Set `source` and `encoding`, and leave the rest zero. */
typedef struct text_decoder {
    input source;
    text_encoding encoding; /* ENCODING_AUTO until a part needs decoding */
    struct UConverter *converter;
    bool finished;
} text_decoder;

/* Writes the next part of the text at `*end`, without a byte order mark, and moves `*end` past it.
 * On failure the text stops just before the fault, and the caller adds the place to the error. */
bool text_decoder_read(text_decoder *decoder, char **end, problem *error);
void text_decoder_close(text_decoder *decoder); /* closes the source too */

/* Decodes bytes in memory to terminated text, which the caller frees even on failure. */
bool decode_text(const char *name, const void *bytes, size_t count, char **text, size_t *length,
                 problem *error);

/* As read_whole_file, for text. */
bool read_text_file(const char *path, size_t most_bytes, char **text, size_t *length,
                    problem *error);

/* An input's head as terminated text, for telling what kind of file it is. */
enum { HEAD_TEXT_BYTES = 3 * INPUT_HEAD_BYTES + 1 };
void decode_head(const input *source, char text[HEAD_TEXT_BYTES]);

#endif

/* An input's text as UTF-8, a part at a time. */
#ifndef AMBIENCE_SIM_TEXT_STREAM_H
#define AMBIENCE_SIM_TEXT_STREAM_H

#include "formats/table/input.h"
#include "formats/table/table.h"

#include <iconv.h>

enum {
    FORM_WINDOW_BYTES = 64 << 10, /* the beginning of a table, from which its form is settled */
    MAX_ROW_BYTES = 1 << 20,
    TEXT_PADDING = 32 /* bytes that may be read past `end`; line feeds, then a zero */
};

typedef struct text_stream {
    input source;
    const char *at; /* the text not yet used; the reader moves it */
    char *end;
    bool finished; /* no text follows `end` */
    bool broken;   /* it finished early, for the reason in `fault` */
    problem fault;

    text_encoding encoding; /* ENCODING_AUTO while all has been ASCII */
    iconv_t converter;      /* NULL for UTF-8 */
    char *text;
    char *raw;
    size_t raw_count; /* the beginning of a character that the last part cut */
} text_stream;

/* Takes over `source`, and reads the window and the longest row that may begin in it. Close it
 * even if this fails. */
bool text_stream_open(text_stream *stream, input source, text_encoding encoding, problem *error);
void text_stream_close(text_stream *stream);

/* Adds a part to the unused text, which must be no longer than a row, and may move. */
void text_stream_extend(text_stream *stream);

#endif

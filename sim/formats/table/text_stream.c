#include "formats/table/text_stream.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum {
    PART_BYTES = FORM_WINDOW_BYTES,
    LONGEST_CHARACTER = 4,
    MOST_GROWTH = 3, /* UTF-8 bytes for one byte of another encoding */
    OPENING_BYTES = FORM_WINDOW_BYTES + MAX_ROW_BYTES,
    PART_TEXT_BYTES = (PART_BYTES + LONGEST_CHARACTER) * MOST_GROWTH,
    TEXT_ROOM = OPENING_BYTES + PART_TEXT_BYTES,
    END_OF_FILE_MARK = 0x1A /* Ctrl-Z, which DOS tools append */
};

static const char *const encoding_names[] = {[ENCODING_AUTO] = "UTF-8",
                                             [ENCODING_UTF8] = "UTF-8",
                                             [ENCODING_UTF16LE] = "UTF-16LE",
                                             [ENCODING_UTF16BE] = "UTF-16BE",
                                             [ENCODING_WINDOWS_1252] = "WINDOWS-1252"};

static size_t ascii_length(const char *bytes, size_t count) {
    size_t length = 0;
    for (uint64_t words[4]; length + sizeof words <= count; length += sizeof words) {
        memcpy(words, bytes + length, sizeof words);
        if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080u) != 0) {
            break;
        }
    }
    while (length < count && (unsigned char)bytes[length] < 0x80) {
        length++;
    }
    return length;
}

static size_t utf8_length(const char *bytes, size_t count) {
    size_t length = 0;
    for (size_t next = 1; next > 0; length += next) {
        length += ascii_length(bytes + length, count - length);
        next = utf8_character_length(bytes + length, count - length);
    }
    return length;
}

/* By a majority, since Windows-1252 has pairs that happen to be UTF-8, and UTF-8 may be damaged. */
static text_encoding guess_byte_encoding(const char *bytes, size_t count, bool is_last) {
    size_t valid = 0;
    size_t invalid = 0;
    for (size_t at = ascii_length(bytes, count); at < count;
         at += ascii_length(bytes + at, count - at)) {
        const size_t length = utf8_character_length(bytes + at, count - at);
        if (length == 0 && !is_last && count - at < LONGEST_CHARACTER) {
            break;
        }
        valid += length > 0;
        invalid += length == 0;
        at += length > 0 ? length : 1;
    }
    return invalid > valid ? ENCODING_WINDOWS_1252 : valid > 0 ? ENCODING_UTF8 : ENCODING_AUTO;
}

static text_encoding guess_from_head(const input *source) {
    if (input_begins_with(source, "\xEF\xBB\xBF")) {
        return ENCODING_UTF8;
    }
    if (input_begins_with(source, "\xFF\xFE")) {
        return ENCODING_UTF16LE;
    }
    if (input_begins_with(source, "\xFE\xFF")) {
        return ENCODING_UTF16BE;
    }
    /* Without a mark, UTF-16 shows in the zero halves of its ASCII characters. */
    size_t zeros[2] = {0};
    for (size_t i = 0; i < source->head_count; i++) {
        zeros[i % 2] += source->head[i] == '\0';
    }
    if (zeros[0] == 0 && zeros[1] >= 2) {
        return ENCODING_UTF16LE;
    }
    return zeros[1] == 0 && zeros[0] >= 2 ? ENCODING_UTF16BE : ENCODING_AUTO;
}

static bool refuse_other_formats(const input *source, problem *error) {
    static const char *const formats[][2] = {
        {"PK\x03\x04", "a zip archive, as a workbook or an .npz is; save the table as CSV"},
        {"\xD0\xCF\x11\xE0", "an Excel workbook; save the sheet as CSV"},
        {"\x1F\x8B",
         "compressed with gzip; unpack it, or pipe it in with zcat and give - as its name"},
        {"\x93NUMPY", "a NumPy array, which can hold only points; give a table with a header"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (input_begins_with(source, formats[i][0])) {
            return FAIL(error, "%s: this is %s", source->name, formats[i][1]);
        }
    }
    return true;
}

/* Moves the whole characters at the beginning of `raw` to the text, and counts their bytes. */
static bool convert(text_stream *stream, size_t *used) {
    if (stream->encoding == ENCODING_AUTO || stream->encoding == ENCODING_UTF8) {
        *used = (stream->encoding == ENCODING_AUTO ? ascii_length : utf8_length)(stream->raw,
                                                                                 stream->raw_count);
        memcpy(stream->end, stream->raw, *used);
        stream->end += *used;
        return true;
    }
    if (stream->converter == NULL) {
        iconv_t converter = iconv_open("UTF-8", encoding_names[stream->encoding]);
        if ((intptr_t)converter == -1) {
            return FAIL(&stream->fault, "this system cannot read %s; save the table as UTF-8",
                        encoding_names[stream->encoding]);
        }
        stream->converter = converter;
    }
    char *from = stream->raw;
    size_t left = stream->raw_count;
    size_t room = PART_TEXT_BYTES;
    (void)iconv(stream->converter, &from, &left, &stream->end, &room);
    *used = stream->raw_count - left;
    return true;
}

static bool read_part(text_stream *stream) {
    size_t got = 0;
    if (!input_read(&stream->source, stream->raw + stream->raw_count, PART_BYTES, &got,
                    &stream->fault)) {
        return false;
    }
    stream->raw_count += got;
    stream->finished = got < PART_BYTES;
    if (stream->encoding == ENCODING_AUTO) {
        stream->encoding = guess_byte_encoding(stream->raw, stream->raw_count, stream->finished);
    }
    char *added = stream->end;
    size_t used = 0;
    if (!convert(stream, &used)) {
        return false;
    }
    char *zero = memchr(added, '\0', (size_t)(stream->end - added));
    if (zero != NULL) {
        stream->end = zero;
        return FAIL(&stream->fault, "a zero byte, so this is damaged or not text; save the table "
                                    "as UTF-8 CSV, or give --encoding");
    }
    stream->raw_count -= used;
    memmove(stream->raw, stream->raw + used, stream->raw_count);
    if (stream->raw_count >= (stream->finished ? 1 : LONGEST_CHARACTER)) {
        return FAIL(&stream->fault,
                    "byte 0x%02X is not %s; save the whole table as UTF-8, or give --encoding",
                    (unsigned char)stream->raw[0], encoding_names[stream->encoding]);
    }
    if (stream->finished && stream->end > stream->at && stream->end[-1] == END_OF_FILE_MARK) {
        stream->end--;
    }
    return true;
}

/* A fault waits until the rows before it are read, so that it is reported at its line. */
static void add_part(text_stream *stream) {
    if (!read_part(stream)) {
        stream->broken = stream->finished = true;
    }
    memset(stream->end, '\n', TEXT_PADDING - 1);
    stream->end[TEXT_PADDING - 1] = '\0';
}

bool text_stream_open(text_stream *stream, input source, text_encoding encoding, problem *error) {
    *stream = (text_stream){.source = source, .encoding = encoding};
    if (!refuse_other_formats(&source, error)) {
        return false;
    }
    if (encoding == ENCODING_AUTO) {
        stream->encoding = guess_from_head(&source);
    }
    stream->raw = reallocate(NULL, input_at_most(&source, PART_BYTES) + LONGEST_CHARACTER, 1);
    const size_t room = input_at_most(&source, TEXT_ROOM / MOST_GROWTH + 1) * MOST_GROWTH;
    stream->text = reallocate(NULL, room + TEXT_PADDING, 1);
    stream->at = stream->end = stream->text;
    while (!stream->finished && stream->end - stream->text <= OPENING_BYTES) {
        add_part(stream);
    }
    while (strncmp(stream->at, "\xEF\xBB\xBF", 3) == 0) {
        stream->at += 3;
    }
    return true;
}

void text_stream_close(text_stream *stream) {
    if (stream->converter != NULL) {
        (void)iconv_close(stream->converter);
    }
    free(stream->raw);
    free(stream->text);
    input_close(&stream->source);
}

void text_stream_extend(text_stream *stream) {
    const size_t kept = (size_t)(stream->end - stream->at);
    memmove(stream->text, stream->at, kept);
    stream->at = stream->text;
    stream->end = stream->text + kept;
    add_part(stream);
}

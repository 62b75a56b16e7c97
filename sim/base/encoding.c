#include "base/encoding.h"

#include "base/memory.h"

#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/ustring.h>

/* ICU rates an encoding up to NO_EVIDENCE if the bytes merely do not rule it out. */
enum { NO_EVIDENCE = 15, BYTE_ORDER_MARK = 0xFEFF, PART_UNITS = TEXT_PART_BYTES / 3 };

static const char *const names[] = {[ENCODING_UTF8] = "UTF-8",
                                    [ENCODING_UTF16LE] = "UTF-16LE",
                                    [ENCODING_UTF16BE] = "UTF-16BE",
                                    [ENCODING_WINDOWS_1252] = "Windows-1252"};

/* The best of ICU's matches that is Unicode, or else the one 8-bit encoding that tables may have.
 * ICU's best match overall is often wrong for a table: see docs/tables.md. */
static text_encoding recognise(const char *bytes, size_t count) {
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes, (int32_t)count, &status);
    int32_t rank = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &rank, &status);
    text_encoding best = ENCODING_WINDOWS_1252;
    while (U_SUCCESS(status) && rank-- > 0) {
        for (text_encoding each = ENCODING_UTF8; each <= ENCODING_UTF16BE; each++) {
            if (strcmp(ucsdet_getName(matches[rank], &status), names[each]) == 0 &&
                ucsdet_getConfidence(matches[rank], &status) > NO_EVIDENCE) {
                best = each;
            }
        }
    }
    ucsdet_close(detector);
    return best;
}

/* Plain ASCII with no zero byte is UTF-8 already, and tells nothing of the encoding. */
static bool needs_decoding(const char *bytes, size_t count) {
    unsigned char high_bits = 0;
    for (size_t i = 0; i < count; i++) {
        high_bits |= (unsigned char)(bytes[i] | (bytes[i] - 1));
    }
    return high_bits >= 0x80;
}

/* Replaces `count` raw bytes at `*end` with their UTF-8. */
static bool decode(text_decoder *decoder, char **end, size_t count, problem *error) {
    UErrorCode status = U_ZERO_ERROR;
    const bool is_first = decoder->converter == NULL;
    if (is_first) {
        decoder->converter = ucnv_open(names[decoder->encoding], &status);
        ucnv_setToUCallBack(decoder->converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    }
    UChar *units = reallocate(NULL, PART_UNITS + 1, sizeof *units);
    UChar *last = units;
    const char *raw = *end;
    ucnv_toUnicode(decoder->converter, &last, units + PART_UNITS, &raw, raw + count, NULL,
                   (UBool)decoder->finished, &status);
    *last = 0;
    const UChar *first = units;
    while (is_first && *first == BYTE_ORDER_MARK) {
        first++;
    }
    const int32_t unit_count = u_strlen(first);
    const bool has_zero = first + unit_count < last;
    int32_t length = 0;
    u_strToUTF8(*end, TEXT_PART_BYTES, &length, first, unit_count, &(UErrorCode){U_ZERO_ERROR});
    *end += length;
    free(units);
    if (has_zero) {
        return FAIL(error, "a zero byte, so this is damaged or not text; save the file as UTF-8");
    }
    return U_SUCCESS(status) || FAIL(error, "this is not valid %s; save the whole file as UTF-8",
                                     names[decoder->encoding]);
}

bool text_decoder_read(text_decoder *decoder, char **end, problem *error) {
    size_t count = 0;
    if (!input_read(&decoder->source, *end, RAW_PART_BYTES, &count, error)) {
        return false;
    }
    decoder->finished = count < RAW_PART_BYTES;
    if (decoder->encoding == ENCODING_AUTO) {
        if (!needs_decoding(*end, count)) {
            *end += count;
            return true;
        }
        size_t rest = 0; /* of a character that the part's end may have cut */
        if (!input_read(&decoder->source, *end + count, U8_MAX_LENGTH, &rest, error)) {
            return false;
        }
        count += rest;
        decoder->encoding = recognise(*end, count);
        if (decoder->encoding == ENCODING_WINDOWS_1252 && memchr(*end, 0, count) == NULL) {
            note(NOTE_INFO, "%s is not valid UTF-8, so it is read as Windows-1252",
                 decoder->source.name);
        }
    }
    return decode(decoder, end, count, error);
}

void text_decoder_close(text_decoder *decoder) {
    ucnv_close(decoder->converter);
    input_close(&decoder->source);
}

bool decode_text(const char *name, const void *bytes, size_t count, char **text, size_t *length,
                 problem *error) {
    text_decoder decoder = {0};
    input_open_memory(&decoder.source, name, bytes, count);
    ARRAY(char) all = {0};
    ARRAY_RESERVE(all, count + TEXT_PART_BYTES + 1);
    bool ok = true;
    while (ok && !decoder.finished) {
        char *end = (char *)ARRAY_RESERVE(all, all.count + TEXT_PART_BYTES + 1) + all.count;
        ok = text_decoder_read(&decoder, &end, error);
        *end = '\0';
        all.count = (size_t)(end - all.items);
    }
    text_decoder_close(&decoder);
    *text = all.items;
    *length = all.count;
    return ok;
}

bool read_text_file(const char *path, size_t most_bytes, char **text, size_t *length,
                    problem *error) {
    char *bytes = NULL;
    *text = NULL;
    bool ok = read_whole_file(path, most_bytes, &bytes, length, error);
    if (ok && !decode_text(input_name(path), bytes, *length, text, length, error)) {
        problem_add_place(error, "%s", input_name(path));
        free(*text);
        *text = NULL;
        ok = false;
    }
    free(bytes);
    return ok;
}

void decode_head(const input *source, char text[HEAD_TEXT_BYTES]) {
    (void)ucnv_convert("UTF-8", names[recognise(source->head, source->head_count)], text,
                       HEAD_TEXT_BYTES, source->head, (int32_t)source->head_count,
                       &(UErrorCode){U_ZERO_ERROR});
}

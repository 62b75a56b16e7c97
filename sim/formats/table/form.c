#include "formats/table/form.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MAX_TITLE_LINES = 200 };

/* A line that may be the header. */
typedef struct candidate {
    const char *at;
    uint64_t line;
    char delimiter;
    split_result split;
    column_layout layout;
    bool search_was_cut; /* by the limits on a title */
} candidate;

static bool in_preview(const table *reader, const char *at) {
    return at < reader->stream.end && at - reader->stream.text < PREVIEW_BYTES;
}

static bool is_blank_line(const char *at) {
    at += strspn(at, " \t,;\"");
    return *at == '\n' || *at == '\r';
}

/* Takes Excel's first line "sep=;", and gives its delimiter, or 0. */
static char take_sep_line(table *reader) {
    const char *at = reader->stream.at + (reader->stream.at[0] == '"');
    if (strncasecmp(at, "sep=", 4) != 0) {
        return 0;
    }
    const char named = at[4];
    if ((named != '\t' && !ispunct((unsigned char)named)) || strchr("\".+-", named) != NULL ||
        !is_blank_line(at + 5)) {
        return 0;
    }
    const char *next = skip_line(at);
    reader->stream.at = next < reader->stream.end ? next : reader->stream.end;
    reader->line++;
    return named;
}

/* The line as a header, with the delimiter that shows most of the columns needed. */
static candidate try_line(table *reader, const char *at, uint64_t line, const char *delimiters) {
    candidate best = {0};
    size_t best_count = 0;
    for (; *delimiters != '\0'; delimiters++) {
        candidate next = {.at = at, .line = line, .delimiter = *delimiters};
        next.split = record_split(&reader->row, &reader->stream, at, *delimiters);
        next.layout = layout_of(&reader->row, &reader->def, reader->options.up);
        if (best.at == NULL || next.layout.found > best.layout.found ||
            (next.layout.found == best.layout.found && reader->row.count > best_count)) {
            best = next;
            best_count = reader->row.count;
        }
    }
    return best;
}

/* The first line that names every column needed, or else the one that comes closest. After a
 * comment that could be the header, the next line is tried too, and is preferred. */
static candidate find_header(table *reader, const char *delimiters) {
    candidate best = {0};
    uint64_t line = reader->line;
    int tried = 0;
    const char *at = reader->stream.at;
    for (; in_preview(reader, at) && tried <= MAX_TITLE_LINES; at = skip_line(at), line++) {
        if (is_blank_line(at)) {
            continue;
        }
        tried++;
        const candidate next = try_line(reader, at, line, delimiters);
        const bool is_header = next.layout.missing == NULL;
        if (best.at == NULL || is_header || next.layout.found > best.layout.found) {
            best = next;
        }
        if (best.layout.missing == NULL && *at != '#') {
            break;
        }
    }
    best.search_was_cut = at < reader->stream.end;
    return best;
}

static bool refuse_without_header(table *reader, const candidate *closest, problem *error) {
    const char *names[2 + MAX_NAMED_COLUMNS] = {"x", reader->options.up == UP_Z ? "y" : "z"};
    size_t count = reader->def.without_position ? 0 : 2;
    for (int i = 0; i < MAX_NAMED_COLUMNS && reader->def.columns[i].name != NULL; i++) {
        if (!reader->def.columns[i].optional) {
            names[count++] = reader->def.columns[i].name;
        }
    }
    char header[256] = "";
    for (size_t i = 0; i < count; i++) {
        strncat(header, i > 0 ? "," : "", 2);
        strncat(header, names[i], 32);
    }
    const char *file = reader->name;
    if (closest->at == NULL) {
        return FAIL(error, "%s:1:1: the table %s; it needs a header such as %s", file,
                    reader->stream.finished ? "is empty" : "begins with 64 KiB of blank lines",
                    header);
    }
    const cell shown = {.text = closest->at, .length = (uint32_t)strcspn(closest->at, "\r\n")};
    const char *limit = closest->search_was_cut
                            ? "; a title above the header may have at most 200 lines and 64 KiB"
                            : "";
    if (closest->layout.found == 0) {
        return FAIL(error,
                    "%s:%" PRIu64 ":1: no header names the columns; the table begins '%.*s', and "
                    "needs a line such as %s, with commas, semicolons or tabs%s",
                    file, closest->line, CELL_EXCERPT(shown), header, limit);
    }
    return FAIL(error,
                "%s:%" PRIu64 ":1: the header '%.*s' has no column %s; it needs at least %s%s",
                file, closest->line, CELL_EXCERPT(shown), closest->layout.missing, header, limit);
}

static bool holds_number(const record *row, int column) {
    return (size_t)column < row->count && cell_is_number(row->cells[column]);
}

/* Lines above the header are skipped as a title, so a row of data there is an error. */
static bool check_title(table *reader, const candidate *header, problem *error) {
    const char *file = reader->name;
    uint64_t line = reader->line;
    bool has_title = false;
    for (const char *at = reader->stream.at; at < header->at; at = skip_line(at), line++) {
        if (is_blank_line(at)) {
            continue;
        }
        has_title = true;
        (void)record_split(&reader->row, &reader->stream, at, header->delimiter);
        if (holds_number(&reader->row, header->layout.columns[ROLE_EAST]) &&
            holds_number(&reader->row, header->layout.columns[ROLE_NORTH])) {
            return FAIL(error,
                        "%s:%" PRIu64 ":1: this row stands above the header, which is on line "
                        "%" PRIu64 "; move the header to the top",
                        file, line, header->line);
        }
    }
    if (has_title) {
        note(NOTE_INFO,
             "%s: the header is on line %" PRIu64 "; what is above it is taken as a title", file,
             header->line);
    }
    return true;
}

static size_t filled_width(const record *row) {
    size_t width = row->count;
    while (width > 0 && cell_trimmed(row->cells[width - 1]).length == 0) {
        width--;
    }
    return width;
}

/* Looks at the preview's rows. Columns at the end with neither a name nor a value are dropped. */
static void observe_rows(table *reader, int *number_surplus) {
    const size_t header_cells = reader->row.count;
    record *row = &reader->row;
    reader->width = filled_width(row);
    for (uint64_t line = reader->next_line;
         in_preview(reader, row->next) &&
         record_split(row, &reader->stream, row->next, reader->delimiter) == SPLIT_DONE;
         line += row->lines) {
        const size_t width = filled_width(row);
        if (width > header_cells) {
            continue;
        }
        reader->width = width > reader->width ? width : reader->width;
        for (size_t i = 0; i < width; i++) {
            const int role = layout_role(&reader->layout, i);
            const bool is_read =
                role < ROLE_NAMED ||
                (role < ROLE_COUNT && reader->def.columns[role - ROLE_NAMED].type != COLUMN_TEXT);
            if (role == ROLE_COUNT && cell_trimmed(row->cells[i]).length > 0) {
                number_surplus[i] += cell_is_number(row->cells[i]) ? 1 : -1;
            }
            number_form_observe(&reader->numbers, row->cells[i], is_read, line);
        }
    }
    number_form_conclude(&reader->numbers);
}

static bool check_header(table *reader, const candidate *header, problem *error) {
    const char *file = reader->name;
    if (header->at == NULL) {
        reader->row.count = reader->row.lines = 0;
        return reader->stream.broken ? record_fail(&reader->row, &reader->stream, SPLIT_NEEDS_MORE,
                                                   reader->line, error)
                                     : refuse_without_header(reader, header, error);
    }
    (void)record_split(&reader->row, &reader->stream, header->at, header->delimiter);
    const bool is_quote_fault =
        header->split == SPLIT_OPEN_QUOTE || header->split == SPLIT_TEXT_AFTER_QUOTE;
    if (header->split != SPLIT_DONE && (header->layout.found > 0 || !is_quote_fault)) {
        return record_fail(&reader->row, &reader->stream, header->split, header->line, error);
    }
    if (header->layout.missing != NULL) {
        return refuse_without_header(reader, header, error);
    }
    if (header->layout.repeated != NO_COLUMN) {
        return FAIL(error,
                    "%s:%" PRIu64 ":%d: '%.*s' names a column for the second time; rename "
                    "or remove one",
                    file, header->line, header->layout.repeated + 1,
                    CELL_EXCERPT(reader->row.cells[header->layout.repeated]));
    }
    if (header->layout.in_degrees && reader->def.projection.to_map == NULL) {
        return FAIL(error,
                    "%s:%" PRIu64 ":%d: lon and lat need a scene that has a place on the "
                    "Earth, as 'ambience import' makes; otherwise give x and z in metres",
                    file, header->line, header->layout.columns[ROLE_EAST] + 1);
    }
    return true;
}

static bool check_not_binary(const input *source, problem *error) {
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

bool table_detect_form(table *reader, problem *error) {
    static const char *const choices[] = {[DELIMITER_AUTO] = ",;\t",
                                          [DELIMITER_COMMA] = ",",
                                          [DELIMITER_SEMICOLON] = ";",
                                          [DELIMITER_TAB] = "\t"};
    reader->line = 1;
    const char named[] = {take_sep_line(reader), '\0'};
    const bool obey_line = named[0] != '\0' && reader->options.delimiter == DELIMITER_AUTO;
    const candidate header =
        find_header(reader, obey_line ? named : choices[reader->options.delimiter]);
    if (!check_not_binary(&reader->stream.decoder.source, error) ||
        !check_header(reader, &header, error) || !check_title(reader, &header, error)) {
        return false;
    }
    const char *file = reader->name;
    reader->delimiter = header.delimiter;
    reader->layout = header.layout;
    reader->header_line = reader->line = header.line;
    reader->numbers = number_form_begin(file, header.delimiter, reader->options.decimal);
    (void)record_split(&reader->row, &reader->stream, header.at, header.delimiter);
    reader->next_line = header.line + reader->row.lines;
    reader->stream.at = reader->row.next;
    int *number_surplus = allocate(reader->row.count, sizeof *number_surplus);
    observe_rows(reader, number_surplus);
    (void)record_split(&reader->row, &reader->stream, header.at, header.delimiter);
    layout_report(&reader->layout, &reader->row, number_surplus, &reader->def, reader->options.up,
                  file);
    free(number_surplus);
    return true;
}

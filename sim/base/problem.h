/* How the programs' code reports: a function that can fail returns false and fills a problem, which
 * the command prints or the viewer shows. Remarks that stop nothing are notes. */
#ifndef AMBIENCE_SIM_PROBLEM_H
#define AMBIENCE_SIM_PROBLEM_H

#include <ambience/base.h>

#include <stdbool.h>

typedef struct problem {
    /* The place, the cause and what to do: "FILE:LINE:COLUMN: cause; remedy". */
    char text[2048];
    bool wrong_call; /* the command line is at fault: exit status 2, not 1 */
} problem;

void problem_set(problem *error, bool wrong_call, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Each fills the problem and gives false. Macros, so that analysers see the value. */
#define FAIL(error, ...) (problem_set(error, false, __VA_ARGS__), false)
#define FAIL_CALL(error, ...) (problem_set(error, true, __VA_ARGS__), false)

/* Puts "PLACE: " before the text. */
void problem_add_place(problem *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* True for AMB_OK; otherwise takes the library's error text. */
static inline bool library_ok(amb_status status, problem *error) {
    return status == AMB_OK || FAIL(error, "%s", amb_last_error());
}

typedef enum note_level { NOTE_INFO, NOTE_WARNING, NOTE_ERROR } note_level;

/* Tells the user, on standard error unless redirected. Control characters and bytes that are not
 * UTF-8 are escaped here and in a problem's text, so both may quote what a file holds. */
void note(note_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The library's log callback, which makes a note of each message. */
void note_from_library(void *unused, amb_log_level level, const char *text);

/* Sends the calling thread's notes to `sink`; NULL sends them to standard error again. */
typedef void note_sink(void *context, note_level level, const char *text);
void notes_redirect(note_sink *sink, void *context);

#endif

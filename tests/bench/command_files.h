/* The files of one timed `ambience sample`: a default field with a random value in every cell of
 * the channels that it samples, and random points. */
#ifndef AMBIENCE_BENCH_COMMAND_FILES_H
#define AMBIENCE_BENCH_COMMAND_FILES_H

#include "support/reference.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct command_files {
    char *folder;
    char *emitters;
    char *points;
    char *results;
    char *log;
    amb_mode mode;
    bool as_csv;
    uint64_t count;
    reference_field reference;
} command_files;

/* Writes the emitters. */
command_files command_files_create(amb_mode mode, bool as_csv, uint64_t count);

void command_files_write_points(const command_files *files, FILE *stream);
void command_files_save_points(const command_files *files);

/* Fails the benchmark unless there is a result for each point, and a spread of them are right. */
void command_files_check_and_remove(command_files *files);

#endif

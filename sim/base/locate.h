/* Finds what is installed with the running program, in a build tree or wherever an installed tree
 * has been moved. Each returns a path to free, or NULL if the file is not there. */
#ifndef AMBIENCE_SIM_LOCATE_H
#define AMBIENCE_SIM_LOCATE_H

/* A program in the same folder, such as "ambience-view". */
char *locate_program(const char *name);

/* A file of the assets folder, such as "emitters.csv". */
char *locate_asset(const char *name);

#endif

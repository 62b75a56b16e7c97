#include "cli/import/commands.h"

#include <string.h>

/* No map file can be called "export", since it needs an extension. */
int main(int argc, char **argv) {
    return argc > 1 && strcmp(argv[1], "export") == 0
               ? run_program(geotiff_command, argc - 1, argv + 1)
               : run_program(import_command, argc, argv);
}

#include "scene/links.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

/* The length of a path up to and including its last slash. */
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (size_t)(slash - path) + 1 : 0;
}

char *link_to_path(const char *owner, const char *link) {
    const size_t folder = link[0] != '/' ? folder_length(owner) : 0;
    const char *not_standard_input = folder == 0 && strcmp(link, "-") == 0 ? "./" : "";
    char *path = format_text("%.*s%s%s", (int)folder, owner, not_standard_input, link);
    for (char *at = strchr(path + folder, '\\'); at != NULL; at = strchr(at, '\\')) {
        *at = '/';
    }
    return path;
}

/* The absolute path of the folder that holds `path`, ending in a slash; NULL if there is none. */
static char *real_folder(const char *path) {
    char *folder = format_text("%.*s.", (int)folder_length(path), path);
    char *real = realpath(folder, NULL);
    char *ended = real != NULL ? format_text("%s%s", real, real[1] != '\0' ? "/" : "") : NULL;
    free(folder);
    free(real);
    return ended;
}

/* Both folders come from real_folder. With nothing in common but the root, the link is absolute. */
static char *link_between(const char *from, const char *to, const char *name) {
    size_t shared = 0;
    for (size_t i = 0; from[i] != '\0' && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    const char *below = shared > 1 ? to + shared : to;
    char *link = format_text("%s%s", below, below[0] == '\0' && name[0] == '\0' ? "." : name);
    for (const char *at = from + shared; shared > 1 && *at != '\0'; at++) {
        if (*at == '/') {
            char *longer = format_text("../%s", link);
            free(link);
            link = longer;
        }
    }
    return link;
}

char *path_to_link(const char *owner, const char *path) {
    const size_t folder = folder_length(owner);
    const bool is_below = strncmp(owner, path, folder) == 0 && (folder == 0 || path[folder] != '/');
    const char *typed = !is_below ? path : path[folder] != '\0' ? path + folder : ".";
    if (is_below && strstr(typed, "../") == NULL) {
        return copy_text(typed);
    }
    char *from = real_folder(owner);
    char *to = real_folder(path);
    char *link = from != NULL && to != NULL ? link_between(from, to, path + folder_length(path))
                                            : copy_text(typed);
    free(from);
    free(to);
    return link;
}

char *path_beside_scene(const char *owner, const char *ending) {
    const size_t stem = strlen(owner) - (has_extension(owner, ".json") ? strlen(".json") : 0);
    return format_text("%.*s.%s", (int)stem, owner, ending);
}

bool paths_share_folder(const char *first, const char *second) {
    char *folders[] = {real_folder(first), real_folder(second)};
    const bool same =
        folders[0] != NULL && folders[1] != NULL && strcmp(folders[0], folders[1]) == 0;
    free(folders[0]);
    free(folders[1]);
    return same;
}

bool path_exists(const char *path) {
    return path != NULL && access(path, F_OK) == 0;
}

#include "scene/links.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

char *link_to_path(const char *owner, const char *link) {
    const size_t folder = link[0] != '/' ? (size_t)(path_name(owner) - owner) : 0;
    const char *not_standard_input = folder == 0 && strcmp(link, "-") == 0 ? "./" : "";
    char *path = format_text("%.*s%s%s", (int)folder, owner, not_standard_input, link);
    for (char *at = strchr(path + folder, '\\'); at != NULL; at = strchr(at, '\\')) {
        *at = '/';
    }
    return path;
}

/* Both folders come from path_real_folder. With nothing in common but the root, the link is
 * absolute. */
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
    const size_t folder = (size_t)(path_name(owner) - owner);
    const bool is_below = strncmp(owner, path, folder) == 0 && (folder == 0 || path[folder] != '/');
    const char *typed = !is_below ? path : path[folder] != '\0' ? path + folder : ".";
    if (is_below && strstr(typed, "../") == NULL) {
        return copy_text(typed);
    }
    char *from = path_real_folder(owner);
    char *to = path_real_folder(path);
    char *link =
        from != NULL && to != NULL ? link_between(from, to, path_name(path)) : copy_text(typed);
    free(from);
    free(to);
    return link;
}

char *path_beside_scene(const char *owner, const char *ending) {
    const size_t stem = strlen(owner) - (has_extension(owner, ".json") ? strlen(".json") : 0);
    return format_text("%.*s.%s", (int)stem, owner, ending);
}

#include "audio/safe_name.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

char *safe_channel_name(const char *name, bool keep_unicode) {
    char *safe = allocate(3 * strlen(name) + 1, 1);
    char *end = safe;
    for (; *name != '\0'; name++) {
        const unsigned char byte = *name == ' ' ? '_' : (unsigned char)*name;
        const bool kept = byte >= 0x80 ? keep_unicode : isalnum(byte) || byte == '-' || byte == '_';
        end += sprintf(end, kept ? "%c" : "%%%02X", byte);
    }
    return safe;
}

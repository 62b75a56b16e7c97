#include <ambience/base.h>

#define QUOTED(number) #number
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *amb_version(void) {
    return DOTTED(AMB_VERSION_MAJOR, AMB_VERSION_MINOR, AMB_VERSION_PATCH);
}

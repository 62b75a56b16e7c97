#include "map/style.h"

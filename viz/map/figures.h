#include "map/labels.h"

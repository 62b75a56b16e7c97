#include "draw/canvas_png.h"

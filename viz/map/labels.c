#include "map/labels.h"

#include "base/text.h"
#include "city/city.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

float round_to_digits(float value, int digits) {
    if (value == 0 || !isfinite(value)) {
        return value + 0.0f; /* -0 becomes 0 */
    }
    double power = digits - 1 - floor(log10(fabs((double)value)));
    return (float)(nearbyint(value * pow(10, power)) * pow(10, -power));
}

label amount_label(float amount, int digits) {
    label result;
    /* Rounding comes first, since it can carry into the next unit. */
    double rounded = round_to_digits(amount, digits);
    double size = fabs(rounded);
    if (size != 0 && size < 0.00099) {
        double exponent = floor(log10(size) + 1e-6);
        snprintf(result.text, sizeof result.text, "%.3ge%.0f", rounded / pow(10, exponent),
                 exponent);
    } else {
        double unit = size >= 1e9 ? 1e9 : size >= 1e6 ? 1e6 : size >= 1e4 ? 1e3 : 1;
        const char *suffix = size >= 1e9 ? "G" : size >= 1e6 ? "M" : size >= 1e4 ? "k" : "";
        snprintf(result.text, sizeof result.text, "%.6g%s", rounded / unit, suffix);
    }
    return result;
}

label distance_label(float metres) {
    label result;
    bool is_long = fabsf(metres) >= 999.5f;
    snprintf(result.text, sizeof result.text, "%.32s %s",
             amount_label(is_long ? metres / 1000 : metres, 3).text, is_long ? "km" : "m");
    return result;
}

label time_label(city_time time) {
    label result;

    snprintf(result.text, sizeof result.text, "%02u:%02u", time.hour, time.minute);
    return result;
}

label name_label(const char *name) {
    label result;
    text_escape(result.text, sizeof result.text, name);
    for (char *gap = result.text; (gap = strchr(gap, '_')) != NULL;) {
        *gap = ' ';
    }
    result.text[0] = (char)toupper((unsigned char)result.text[0]);
    return result;
}

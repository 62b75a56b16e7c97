/* Numbers and names as the map and the panels show them. */
#ifndef AMBIENCE_VIZ_LABELS_H
#define AMBIENCE_VIZ_LABELS_H

#include "city/common/clock.h"

/* Returned by value, so that a call can stand in an argument list: amount_label(x, 3).text */
typedef struct label {
    char text[96];
} label;

/* Rounds to `digits` significant digits. */
float round_to_digits(float value, int digits);

/* At most `digits` significant digits: "0.0125", "3.5", "12k", "1.2e-7". */
label amount_label(float amount, int digits);

/* "850 m", "1.2 km". */
label distance_label(float metres);

/* "14:05". */
label time_label(city_time time);

/* "Residential low" for "residential_low". */
label name_label(const char *name);

#endif

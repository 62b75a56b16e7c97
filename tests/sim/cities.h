/* Cities for tests. Each call fails the test if it cannot do its job. */
#ifndef AMBIENCE_TESTS_CITIES_H
#define AMBIENCE_TESTS_CITIES_H

#include "city/edit.h"
#include "city/watch.h"
#include "support/check.h"

/* For a call whose last argument is `&error`. */
#define assert_works(call)                                                                         \
    do {                                                                                           \
        problem error = {0};                                                                       \
        if (!(call)) {                                                                             \
            fail_now("%s failed: %s", #call, error.text);                                          \
        }                                                                                          \
    } while (0)

/* From a scene's text, with ' for ". */
city_state *city_from_text(const char *text);

/* A small grid of streets with lights, emitters of every profile, and too few vehicles. */
city_state *busy_city(uint64_t seed, amb_device *device);

void step_city(city_state *city, uint64_t frames);
city_edit apply_test_edit(city_state *city, city_edit edit); /* returns what undoes it */
uint64_t start_test_incident(city_state *city, service kind, float x, float z, bool major);

/* False once the incident is over. */
bool find_incident(const city_state *city, uint64_t id, request_view *view);

double field_total(const amb_field *field, uint32_t channel);

typedef struct saved {
    char *bytes; /* to be freed */
    size_t length;
} saved;

saved save_city(const city_state *city);
bool try_load_city(saved file, amb_device *device, city_state **city, problem *error);
city_state *reload_city(city_state *city, amb_device *device); /* destroys the old one */
bool cities_save_alike(const city_state *first, const city_state *second);

/* The list is to be freed, and keeps no headlines. */
typedef ARRAY(city_event) event_list;
void record_events(city_state *city, event_list *events);

#endif

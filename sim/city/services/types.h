/* The services' types that appear in the city's public headers. */
#ifndef AMBIENCE_SIM_CITY_SERVICE_TYPES_H
#define AMBIENCE_SIM_CITY_SERVICE_TYPES_H

#include "scene/scene.h"

typedef struct incident_report {
    uint64_t id;
    map_point place;
    service kind;
    bool major; /* takes longer, and interrupts the radio */
} incident_report;

typedef enum vehicle_task {
    VEHICLE_IDLE, /* at its station */
    VEHICLE_RESPONDING,
    VEHICLE_WORKING,
    VEHICLE_RETURNING,
    VEHICLE_TASK_COUNT
} vehicle_task;

/* Counts of incidents since frame 0. */
typedef struct incident_totals {
    uint64_t opened;
    uint64_t completed;
    uint64_t abandoned;
} incident_totals;

#endif

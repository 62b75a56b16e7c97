/* What a city puts into a field. Each `field` must have the city's settings. */
#ifndef AMBIENCE_SIM_CITY_DEPOSITS_H
#define AMBIENCE_SIM_CITY_DEPOSITS_H

#include "city/state.h"

typedef enum deposit_layer { INTO_ACCUMULATORS, INTO_STANDING_TOTALS } deposit_layer;

/* Deposits everything as it is now. */
amb_status city_deposit(const city_state *city, amb_field *field, deposit_layer layer);

/* After city_deposit into the standing totals: replaces the values of a stored field there with the
 * standing totals that it had. */
amb_status city_restore_standing(const city_state *city, amb_field *field);

/* Deposits for the next sweep of the city's own field. Where sweeps are frequent, what does not
 * move stays in the standing totals, and is deposited again only when it has changed. */
amb_status city_deposit_for_sweep(city_state *city);

/* Deposits each channel's emitters, masks and movers at the hour of the day when their sum is
 * greatest, and `traffic` unless it is NULL. */
amb_status city_deposit_peak(const city_state *city, const traffic_flow *traffic, amb_field *field);

/* Finds the traffic channel, if the field has one, and the cells that the roads cross. */
bool city_find_traffic_cells(city_state *city, problem *error);

#endif

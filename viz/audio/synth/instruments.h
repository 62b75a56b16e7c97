/* Every instrument, by the file that plays it. */
#ifndef AMBIENCE_VIZ_INSTRUMENTS_H
#define AMBIENCE_VIZ_INSTRUMENTS_H

#include "audio/synth/player.h"

/* Phrases of pitched notes. Changes of pitch are octaves, and times are seconds. */
typedef struct call {
    instrument base;
    span notes;
    span length;
    span gap;
    span pause;
    float attack; /* shares of a note */
    float release;
    span sweep;    /* over a note */
    float arch;    /* up and back within a note, with its top early */
    float leap;    /* at random from note to note */
    float seesaw;  /* on every second note */
    float drift;   /* over a phrase */
    float variety; /* at random from phrase to phrase */
    float lead_in; /* how many times longer the first note is, less one */
    float trill;   /* depth */
    float trill_hertz;
    float mouth; /* how far the resonances follow the arch */
} call;

extern const call blackbird, chaffinch, great_tit, sparrow, warbler, dove, crow, cricket;
extern const call gull_long_call, gull_mew, cow, sheep, dog, bubbles;
extern const call telephone, till, reversing_alarm, car_horn, ship_horn, creak, chainsaw, steam;

/* Runs of blows. */
typedef struct tap {
    instrument base;
    span blows;
    float interval;
    float jitter; /* share of the interval */
    span pause;
    float detune; /* of each blow */
    float accent; /* how much softer the blows off a beat of four are */
    float fade;   /* over a run */
    float rattle; /* seconds for which noise follows a blow */
} tap;

extern const tap woodpecker, axe, footsteps, typing, crockery, ball, bass_drum;
extern const tap press, hammer, rockfall, halyard;

/* Steady sound that swells. */
typedef struct drone {
    instrument base;
    float swell; /* 0 to 1: how far it sinks between swells */
    float swell_hertz;
    float flutter;
    float flutter_hertz;
    float brighten; /* how far the resonances rise with a swell */
    float rev;      /* and the pitch */
    float beat;     /* 0 to 1: the depth of a regular stroke */
    float beat_seconds;
} drone;

extern const drone wind, leaves, sea, lapping, road, murmur, ventilation, hum, diesel, conveyor,
    pump, flare;

extern const instrument talker, vehicle, breaker;

#endif

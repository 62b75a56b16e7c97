/* Things that come and go: a vehicle on a straight road, a train, and a wave on a beach. */
#include "audio/synth/instruments.h"

#include <math.h>

static const float speed_of_sound = 343;

static void play_vehicle(player *self, voice *sound) {
    if (note_is_due(self)) {
        const float way = random_below(&self->random, 2) == 0 ? -1.0f : 1.0f;
        self->pass.speed = way * draw(self, (value_range){12, 24});
        self->pass.distance = draw(self, (value_range){6, 13});
        self->pass.size = draw(self, (value_range){0.8f, 1.25f});
        self->length = draw(self, (value_range){5, 8});
        self->rest = draw(self, (value_range){0.1f, 4}) / self->pace;
    }
    const float through = self->time / self->length;
    const float along = self->pass.speed * (self->time - self->length / 2);
    const float range = sqrtf(along * along + self->pass.distance * self->pass.distance);
    const float doppler = speed_of_sound / (speed_of_sound + self->pass.speed * along / range);
    const float closeness = self->pass.distance / range;
    self->pan = 0.85f * along / range;
    sound->pitch *=
        doppler * self->pass.size * (0.96f + 0.08f * glide_randomly(self, &self->slow, 0.5f));
    shift_resonances(sound, doppler);
    /* Tyres roar near 1 kHz on any vehicle, and their hiss carries only a short way. */
    sound->resonances[1].hertz /= self->pitch;
    sound->resonances[2].hertz /= self->pitch;
    sound->resonances[2].gain *= closeness * closeness;
    scale_sources(sound, 8 / range * ease(through / 0.3f) * ease((1 - through) / 0.3f));
}

const instrument vehicle = {play_vehicle,
                            -13,
                            {.pitch = 72,
                             .buzz = 0.7f,
                             .noise = 0.36f,
                             .pulsing = 0.25f,
                             .resonances = {{190, 170, 1}, {920, 480, 1.1f}, {2600, 2200, 0.3f}}}};

/* Gives the loudness of a long train, which rises, holds while the cars go by, and falls. */
static float pass_train(player *self) {
    if (note_is_due(self)) {
        self->pass.speed = draw(self, (value_range){18, 30});
        self->pass.size = random_below(&self->random, 2) == 0 ? -1.0f : 1.0f; /* the direction */
        self->length = draw(self, (value_range){11, 16});
        self->rest = draw(self, (value_range){0.5f, 3}) / self->pace;
        self->note = 0;
    }
    const float through = fminf(self->time / self->length, 1);
    self->pan = self->pass.size * (1.4f * ease(through) - 0.7f);
    return ease(through / 0.35f) * ease((1 - through) / 0.4f);
}

static const float car_metres = 22;

static void play_train(player *self, voice *sound) {
    const float level = pass_train(self);
    const float cars = self->pass.speed * self->time / car_metres;
    sound->pitch *= self->pass.speed / 24;
    sound->resonances[2].gain *= level;
    scale_sources(sound, level * (0.85f + 0.15f * cosf(2 * PI_F * cars)));
}

const instrument train = {play_train,
                          -13,
                          {.pitch = 55,
                           .buzz = 0.25f,
                           .noise = 0.8f,
                           .pulsing = 0.3f,
                           .resonances = {{110, 110, 2}, {640, 420, 0.9f}, {1900, 900, 0.35f}}}};

/* The four axles around each coupling strike a joint in the rail as two pairs. */
static void play_rail_joints(player *self, voice *sound) {
    static const float axle_metres[] = {0, 2.5f, 7, 9.5f};
    const float level = pass_train(self);
    const int car = self->note / 4;
    const float next = (float)car * car_metres + axle_metres[self->note % 4];
    if (self->pass.speed * self->time >= next) {
        self->note++;
        sound->strike = level * draw(self, (value_range){0.7f, 1});
    }
}

const instrument rail_joints = {
    play_rail_joints, -10, {.resonances = {{130, 30, 1}, {470, 60, 0.8f}, {1400, 260, 0.5f}}}};

/* The swell rumbles as it steepens, breaks across the whole spectrum, and drains as a hiss. */
static void play_breaker(player *self, voice *sound) {
    if (note_is_due(self)) {
        self->pass.size = draw(self, (value_range){0.6f, 1});
        self->pass.speed = scatter(self, 0.9f);
        self->length = draw(self, (value_range){6.5f, 10.5f});
        self->rest = draw(self, (value_range){0.2f, 2.5f}) / self->pace;
    }
    const float through = fminf(self->time / self->length, 1);
    const float swell = ease(through / 0.3f) * ease((0.62f - through) / 0.32f);
    const float crash = ease((through - 0.24f) / 0.07f) * ease((0.75f - through) / 0.45f);
    const float foam = ease((through - 0.27f) / 0.15f) * ease((1 - through) / 0.6f);
    self->pan = self->pass.speed * (2 * through - 1);
    sound->resonances[0].gain *= swell;
    sound->resonances[1].gain *= crash + 0.12f * swell;
    sound->resonances[1].hertz *= 0.55f + 1.3f * through;
    sound->resonances[2].gain *= foam * (0.6f + 0.4f * glide_randomly(self, &self->quick, 60));
    sound->resonances[2].hertz *= 0.65f + 0.7f * through;
    sound->noise = self->pass.size;
}

const instrument breaker = {
    play_breaker, -20, {.resonances = {{150, 200, 1.6f}, {850, 1100, 0.8f}, {4000, 3600, 0.3f}}}};

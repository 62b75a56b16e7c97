#include "beds/voice_bank.h"

#include <math.h>
#include <stdbool.h>

typedef int32_t signed_lanes __attribute__((vector_size(4 * BANK_VOICES), aligned(16)));

#define INLINE static inline __attribute__((always_inline))
#define SIGNED_FLOATS(whole) __builtin_convertvector((signed_lanes)(whole), lanes)
#define CHOOSE(mask, yes, no)                                                                      \
    ((lanes)(((mask) & (signed_lanes)(yes)) | (~(mask) & (signed_lanes)(no))))
#define EVERY_LANE(value) ((lanes){0} + (value))
#define AT_MOST(values, limit) CHOOSE((values) < (limit), values, EVERY_LANE(limit))

/* sin(pi x) for x from -1 to 1, within 5e-4. */
#define SINE(x, square) ((x) * (1 - (square)) * (3.1392f + (square) * ((square)*0.4356f - 1.9974f)))

/* Keeps every resonance faintly excited, since one that dies away reaches slow denormals. */
static const float faint = 1e-6f;

/* A resonance is a complex number that each frame shrinks and turns. Unlike a biquad, it stays
 * quiet and stable when its frequency jumps. */
typedef struct rotor {
    lanes cosine;
    lanes sine;
    lanes input;
} rotor;

typedef struct tick_plan {
    voice_ramps goal;
    lanes chuff;
    rotor rotors[VOICE_RESONANCES];
} tick_plan;

void voice_bank_init(voice_bank *bank, random_stream *random) {
    *bank = (voice_bank){0};
    for (int lane = 0; lane < BANK_VOICES; lane++) {
        bank->noise_state[lane] = (uint32_t)random_next(random);
        bank->noise_increment[lane] = (uint32_t)random_next(random) | 1;
    }
}

#define GATHER(member)                                                                             \
    ((lanes){voices[0].member, voices[1].member, voices[2].member, voices[3].member,               \
             voices[4].member, voices[5].member, voices[6].member, voices[7].member})

/* Also strikes the resonance. */
INLINE void plan_rotor(voice_bank *bank, const voice *voices, int index, float period,
                       rotor *plan) {
    const lanes wanted = GATHER(resonances[index].hertz) * period;
    const lanes gain = CHOOSE(wanted < 0.45f, GATHER(resonances[index].gain), EVERY_LANE(0));
    /* The half-angle tangent, by its Pade form, gives a sine and cosine whose squares sum to 1, so
     * that a narrow resonance cannot grow. */
    const lanes half = AT_MOST(wanted, 0.45f) * PI_F;
    const lanes square = half * half;
    const lanes tangent = half * (15 - square) / (15 - 6 * square);
    /* 1 / exp(pi width / 2), to the third order. */
    const lanes decay = (GATHER(resonances[index].width) + 1) * (period * PI_F / 2);
    const lanes root = 1 / (1 + decay * (1 + decay * (0.5f + decay / 6)));
    const lanes radius = root * root;
    const lanes scale = radius / (1 + tangent * tangent);
    plan->cosine = scale * (1 - tangent * tangent);
    plan->sine = scale * 2 * tangent;
    plan->input = (gain + faint) * 2 * (1 - radius) / root; /* `gain` at the peak */
    bank->real[index] += GATHER(strike) * gain;
}

INLINE void plan_tick(voice_bank *bank, const voice *voices, int frames, tick_plan *plan) {
    const float period = TICK_SECONDS / (float)frames;
    const lanes wanted = (GATHER(pitch) + 0.01f) * period; /* never 0, to divide by */
    const signed_lanes audible = wanted < 0.45f;
    const lanes cycles = AT_MOST(wanted, 0.45f);
    /* Noise has the same density at any rate: a band 1 kHz wide is about as loud as a sine. */
    const float noise_scale = sqrtf(1 / (period * 2000)) * 0x1p-31f;
    plan->goal = (voice_ramps){.cycles = cycles,
                               .whistle = CHOOSE(audible, GATHER(whistle), EVERY_LANE(0)),
                               .buzz = CHOOSE(audible, GATHER(buzz) / (4 * cycles), EVERY_LANE(0)),
                               .noise = (GATHER(noise) + faint) * noise_scale,
                               .left = GATHER(left),
                               .right = GATHER(right)};
    plan->chuff = GATHER(chuff);
    /* A new note starts at its own pitch. */
    const signed_lanes was_silent = bank->reached.whistle + bank->reached.buzz == 0;
    bank->reached.cycles = CHOOSE(was_silent, cycles, bank->reached.cycles);
    for (int index = 0; index < VOICE_RESONANCES; index++) {
        plan_rotor(bank, voices, index, period, &plan->rotors[index]);
    }
}

INLINE void turn(const rotor *plan, const lanes *source, lanes *real, lanes *imaginary) {
    const lanes excited = *real + *source * plan->input;
    *real = excited * plan->cosine - *imaginary * plan->sine;
    *imaginary = excited * plan->sine + *imaginary * plan->cosine;
}

INLINE void render(voice_bank *bank, const voice *voices, lane_frame *bus, int frames) {
    tick_plan plan;
    plan_tick(bank, voices, frames, &plan);
    voice_bank now = *bank;
    const voice_ramps from = now.reached;
    const float share = 1 / (float)frames;
    const voice_ramps slope = {
        (plan.goal.cycles - from.cycles) * share, (plan.goal.whistle - from.whistle) * share,
        (plan.goal.buzz - from.buzz) * share,     (plan.goal.noise - from.noise) * share,
        (plan.goal.left - from.left) * share,     (plan.goal.right - from.right) * share};
    const lanes steady = 1 - plan.chuff;
    const lanes pulsed = 3 * plan.chuff;
    lanes done = {0};
    for (int frame = 0; frame < frames; frame++) {
        done += 1;
        const lanes step = (from.cycles + slope.cycles * done) * 0x1p32f;
        now.phase += (whole_lanes) __builtin_convertvector(step, signed_lanes);
        now.noise_state = now.noise_state * 747796405u + now.noise_increment;
        const lanes ramp = SIGNED_FLOATS(now.phase) * 0x1p-31f;
        const lanes square = ramp * ramp;
        /* The slope of a parabola is a sawtooth with far less aliasing than the plain one. */
        const lanes source = (square - now.last_square) * (from.buzz + slope.buzz * done) +
                             SIGNED_FLOATS(now.noise_state) * (from.noise + slope.noise * done) *
                                 (steady + pulsed * square * square);
        now.last_square = square;
        turn(&plan.rotors[0], &source, &now.real[0], &now.imaginary[0]);
        turn(&plan.rotors[1], &source, &now.real[1], &now.imaginary[1]);
        turn(&plan.rotors[2], &source, &now.real[2], &now.imaginary[2]);
        /* Alternate signs keep neighbouring resonances from cancelling between their peaks. */
        const lanes sound = now.imaginary[0] - now.imaginary[1] + now.imaginary[2] +
                            SINE(ramp, square) * (from.whistle + slope.whistle * done);
        bus[frame].left += sound * (from.left + slope.left * done);
        bus[frame].right += sound * (from.right + slope.right * done);
    }
    now.reached = plan.goal;
    *bank = now;
}

#if defined(__x86_64__)
/* Without fused multiply-adds, so that both forms give the same bytes. */
__attribute__((target("avx2"))) static void render_avx2(voice_bank *bank, const voice *voices,
                                                        lane_frame *bus, int frames) {
    render(bank, voices, bus, frames);
}
#endif

void voice_bank_render(voice_bank *bank, const voice voices[BANK_VOICES], lane_frame *bus,
                       int frames) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        render_avx2(bank, voices, bus, frames);
        return;
    }
#endif
    render(bank, voices, bus, frames);
}

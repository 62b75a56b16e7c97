#include "programs/flags/sound_options.h"

option_group sound_option_group(sound_options *options) {
    static const option table[] = {
        {"listener", "FILE", "listener settings, as the viewer saves them, over the scene's own",
         TEXT_OPTION(sound_options, settings_path)},
        {"loops", "FOLDER",
         "WAV, FLAC or Ogg loops that replace the built-in beds, named CHANNEL, CHANNEL_far or "
         "CHANNEL_near",
         TEXT_OPTION(sound_options, loop_folder)},
        {"volume", "V", "from 0 to 1 (0.7)", NUMBER_OPTION(sound_options, volume, 0, 1)},
        {"sound-seed", "S", "varies the built-in beds (1)",
         WHOLE_OPTION(sound_options, seed, 0, 4294967295.0)},
        {0}};
    *options = sound_options_default();
    return (option_group){"Sound", table, options};
}

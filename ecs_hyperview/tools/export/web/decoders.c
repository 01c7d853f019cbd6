/* miniaudio's decoders of WAV, OGG, MP3 and FLAC, for backends/web/decoders.py. */

#include "stb_vorbis.c"

#define MA_NO_DEVICE_IO
#define MA_NO_ENCODING
#define MA_NO_ENGINE
#define MA_NO_GENERATION
#define MA_NO_NODE_GRAPH
#define MA_NO_RESOURCE_MANAGER
#define MA_NO_THREADING
#define MINIAUDIO_IMPLEMENTATION
#include "miniaudio.h"

/* Reads `data` in place. Fills `format` with the rate, the channels and the length. */
ma_decoder *sound_open(const void *data, size_t size, double *format) {
    ma_decoder_config config = ma_decoder_config_init(ma_format_f32, 0, 0);
    ma_decoder *decoder = malloc(sizeof *decoder);
    ma_uint64 length = 0;
    if (decoder == NULL || ma_decoder_init_memory(data, size, &config, decoder) != MA_SUCCESS) {
        free(decoder);
        return NULL;
    }
    ma_decoder_get_length_in_pcm_frames(decoder, &length);
    format[0] = decoder->outputSampleRate;
    format[1] = decoder->outputChannels;
    format[2] = length;
    return decoder;
}

int sound_seek(ma_decoder *decoder, unsigned start) {
    return ma_decoder_seek_to_pcm_frame(decoder, start) == MA_SUCCESS;
}

int sound_read(ma_decoder *decoder, float *levels, unsigned count) {
    ma_uint64 done = 0;
    ma_decoder_read_pcm_frames(decoder, levels, count, &done);
    return done;
}

void sound_close(ma_decoder *decoder) {
    ma_decoder_uninit(decoder);
    free(decoder);
}

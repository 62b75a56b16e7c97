/* libosmium's own bzip2 reader loses a short last stream, and parallel compressors write many. */
#include "import/osm/unpack.h"

#include "base/text.h"

#include <bzlib.h>
#include <zlib.h>

#include <errno.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

/* Passes chunks of a file to a sink, after bzip2 has unpacked them. */
typedef struct bzip2_filter {
    bz_stream stream;
    bool in_stream;
    byte_sink *sink;
    void *context;
} bzip2_filter;

static bool unpack_bzip2(void *context, const char *bytes, size_t count, problem *error) {
    bzip2_filter *filter = context;
    bz_stream *stream = &filter->stream;
    if (count == 0) {
        return (!filter->in_stream || FAIL(error, "its bzip2 data stops too early")) &&
               filter->sink(filter->context, bytes, 0, error);
    }
    stream->next_in = (char *)bytes;
    stream->avail_in = (unsigned)count;
    do {
        char unpacked[CHUNK_BYTES];
        filter->in_stream = filter->in_stream || BZ2_bzDecompressInit(stream, 0, 0) == BZ_OK;
        stream->next_out = unpacked;
        stream->avail_out = sizeof unpacked;
        const int status = BZ2_bzDecompress(stream);
        const size_t made = sizeof unpacked - stream->avail_out;
        if (status < 0) {
            return FAIL(error, "it is not valid bzip2 data");
        }
        if (made > 0 && !filter->sink(filter->context, unpacked, made, error)) {
            return false;
        }
        if (status == BZ_STREAM_END) {
            (void)BZ2_bzDecompressEnd(stream);
            filter->in_stream = false;
        }
    } while (stream->avail_in > 0 || (filter->in_stream && stream->avail_out == 0));
    return true;
}

/* zlib passes on as it is whatever is not gzip. */
static bool unpack_gzip(const char *path, byte_sink *sink, void *context, problem *error) {
    gzFile file = gzopen(path, "rb");
    if (file == NULL) {
        return FAIL(error, "%s", strerror(errno));
    }
    bool ok = true;
    for (int count = 1; ok && count > 0;) {
        char chunk[CHUNK_BYTES];
        int status = Z_OK;
        count = gzread(file, chunk, sizeof chunk);
        const char *message = gzerror(file, &status); /* "PATH: cause" */
        ok = (status == Z_OK ||
              FAIL(error, "%s",
                   strrchr(message, ':') != NULL ? strrchr(message, ':') + 2 : message)) &&
             sink(context, chunk, (size_t)count, error);
    }
    (void)gzclose(file);
    return ok;
}

bool unpack_file(const char *path, byte_sink *sink, void *context, problem *error) {
    if (!has_extension(path, ".bz2")) {
        return unpack_gzip(path, sink, context, error);
    }
    bzip2_filter filter = {.sink = sink, .context = context};
    const bool ok = unpack_gzip(path, unpack_bzip2, &filter, error);
    (void)BZ2_bzDecompressEnd(&filter.stream);
    return ok;
}

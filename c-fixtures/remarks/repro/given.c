#include "given.h"

#include <dirent.h>
#include <stdio.h>

/* The working folder began empty, so whatever it holds was written for a source. */
static void observe_named_files(const struct source *source)
{
    DIR *folder = opendir(".");
    FX_LIST("files");
    for (const struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
        const size_t length = strlen(entry->d_name);
        bool is_named = false;
        for (size_t at = 0; entry->d_name[0] != '.' && at + length <= source->size; at++) {
            is_named |= memcmp(source->data + at, entry->d_name, length) == 0;
        }
        FILE *file = is_named ? fopen(entry->d_name, "rb") : NULL;
        if (file == NULL) {
            continue;
        }
        struct bytes content = {0};
        char block[4096];
        for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
            bytes_add(&content, block, size);
        }
        fclose(file);
        FX_RECORD("files");
        FX_STRING("name", entry->d_name);
        FX_HEX("content", content.data, content.size);
        FX_BOOL("is_the_input", content.size == source->size && memcmp(content.data, source->data, content.size) == 0);
        fx_close_record();
        free(content.data);
    }
    if (folder != NULL) {
        closedir(folder);
    }
}

void observe_source(const struct source *source, size_t beyond)
{
    FX_BOOL("is_bitstream", source->format == FORMAT_BITSTREAM);
    FX_HEX("input", source->data, source->size + beyond);
    FX_UINT("beyond", beyond);
    FX_UINT("terminator", terminator_size());
    observe_named_files(source);
}

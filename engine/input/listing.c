#include "engine/input/listing.h"

#include "engine/input/spelling.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>

json_t *listing_path(const char *folder, const char *name) {
    Buffer path = {0};
    buffer_printf(&path, "%s%s%s", folder, *folder ? "/" : "", name);
    json_t *text = json_string_nocheck((const char *)path.data);
    buffer_free(&path);
    return text;
}

static json_t *new_listing(void) {
    return json_pack("{s{}s{}}", "names", "folders");
}

static void add_name(json_t *listing, const char *name, bool is_folder) {
    json_t *names = json_object_get(listing, "names"), *keys = spelling_keys(name);
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const char *key = json_string_value(json_array_get(keys, i));
        if (!json_object_get(names, key))
            json_object_set_new(names, key, json_array());
        json_array_append_new(json_object_get(names, key), json_string_nocheck(name));
    }
    json_decref(keys);
    if (is_folder && name[0] != '.')
        json_object_set_nocheck(json_object_get(listing, "folders"), name, json_true());
}

/* Lists the file, and each folder above it up to one that is listed already. */
static void add_path(json_t *listings, const char *whole) {
    char path[PATH_MAX];
    if (strlen(whole) >= sizeof path)
        return;
    strcpy(path, whole);
    for (bool is_folder = false, is_new = true; is_new && *path; is_folder = true) {
        char *slash = strrchr(path, '/');
        const size_t length = slash ? (size_t)(slash - path) : 0;
        if ((is_new = !json_object_getn(listings, path, length)))
            json_object_setn_new_nocheck(listings, path, length, new_listing());
        add_name(json_object_getn(listings, path, length), slash ? slash + 1 : path, is_folder);
        path[length] = 0;
    }
}

/* Not alphasort, which follows the locale. */
static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_real_folder(const char *folder, const struct dirent *entry) {
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    struct stat status;
    json_t *path = listing_path(folder, entry->d_name);
    const bool is = path && lstat(json_string_value(path), &status) == 0 && S_ISDIR(status.st_mode);
    json_decref(path);
    return is;
}

static json_t *list_on_disk(Files *files, const char *folder) {
    const Stamp *stamp = files_stamp(files, folder);
    char real[PATH_MAX];
    if (!stamp || !realpath(stamp->path, real) ||
        (*folder && !path_is_beneath(real, files->folder)))
        return json_null();
    struct dirent **entries = NULL;
    const int count = scandir(real, &entries, NULL, by_bytes);
    json_t *listing = count < 0 ? json_null() : new_listing();
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            add_name(listing, name, is_real_folder(real, entries[i]));
        files->listed++;
        free(entries[i]);
    }
    free(entries);
    return listing;
}

const json_t *listing_of(Files *files, const char *folder) {
    if (!files->listings) {
        files->listings = json_object();
        for (size_t i = 0; files->is_archive && i < files->held.count; i++)
            if (!is_data_uri(files->held.items[i]->path))
                add_path(files->listings, files->held.items[i]->path);
    }
    if (files->folder && !json_object_get(files->listings, folder))
        json_object_set_new_nocheck(files->listings, folder, list_on_disk(files, folder));
    const json_t *listing = json_object_get(files->listings, folder);
    return json_is_object(listing) ? listing : NULL;
}

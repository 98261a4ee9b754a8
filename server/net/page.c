#include "page.h"

#include <string.h>

#include "alloc.h"
#include "rooms.h"

/* Where the page names the server's root. That is written as a relative address, since a proxy may
 * serve the whole of it below a path. */
#define ROOT_MARK "{root}"

typedef struct {
    const char *name;
    const unsigned char *bytes; /* with a NUL after them */
    size_t size;
} File;

static const File files[] = {
#include "web_files.inc"
};

/* Nothing inline, nothing from elsewhere, and no text made into markup. The address is an invite,
 * so it is kept from referrers and search engines. */
static const char headers[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "X-Robots-Tag: noindex\r\n";

static const File *file_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strcmp(files[i].name, name) == 0)
            return &files[i];
    return NULL;
}

static const char *type_of(const File *file) {
    static const char *const types[][2] = {
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(strrchr(file->name, '.'), types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

bool page_is_wanted(const Request *request) {
    return strstr(buffer_text(&request->headers[HEADER_ACCEPT]), "text/html");
}

static void write_way_to_root(Buffer *out, const char *path) {
    for (const char *c = path + (*path == '/'); *c && *c != '?'; c++)
        if (*c == '/')
            buffer_append_text(out, "../");
}

void page_respond(Request *request, int status, const char *path) {
    Buffer body = {0};
    const char *rest = (const char *)file_named("index.html")->bytes;
    for (const char *mark; (mark = strstr(rest, ROOT_MARK)); rest = mark + strlen(ROOT_MARK)) {
        buffer_append(&body, rest, (size_t)(mark - rest));
        write_way_to_root(&body, path);
    }
    buffer_append_text(&body, rest);
    http_respond(request,
                 &(Response){status, "text/html; charset=utf-8", headers, body.data, body.size});
    buffer_finish(&body);
}

bool page_respond_with_file(Request *request, const char *name) {
    const File *file = file_named(name);
    const char *type = file ? type_of(file) : NULL;
    if (type)
        http_respond(request,
                     &(Response){STATUS_OK, type, headers, (const char *)file->bytes, file->size});
    return type;
}

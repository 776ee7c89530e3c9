#include "fuzz/cli/status.h"

#include "fuzz/base/duration.h"

#include <sys/ioctl.h>
#include <unistd.h>

static struct {
    GMutex lock;
    bool is_showing;
    int64_t first;
    int64_t last;
} status;

static void erase(void) {
    if (status.is_showing) {
        (void)fputs("\r\033[K", stderr);
        status.is_showing = false;
    }
}

// A log gets a line every few seconds at first, and then ever more rarely.
static bool is_line_due(void) {
    int64_t now = monotonic_now();
    if (status.first == 0) {
        status.first = status.last = now;
    }
    bool due = now - status.last >= CLAMP((now - status.first) / 10, 2 * SECOND, 300 * SECOND);
    status.last = due ? now : status.last;
    return due;
}

void status_show(const char *format, ...) {
    enum {
        USUAL_WIDTH = 80
    };
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_mutex_lock(&status.lock);
    struct winsize size = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && g_strcmp0(g_getenv("TERM"), "dumb") != 0) {
        (void)fprintf(stderr, "\r%.*s\033[K", (size.ws_col == 0 ? USUAL_WIDTH : size.ws_col) - 1,
                      line);
        status.is_showing = true;
    } else if (is_line_due()) {
        (void)fprintf(stderr, "%s\n", line);
    }
    g_mutex_unlock(&status.lock);
}

void status_print(FILE *stream, const char *text) {
    g_mutex_lock(&status.lock);
    erase();
    (void)fputs(text, stream);
    (void)fflush(stream);
    g_mutex_unlock(&status.lock);
}

void status_clear(void) {
    status_print(stderr, "");
}

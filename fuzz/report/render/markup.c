#include "fuzz/report/render/markup.h"

#include "fuzz/report/render/wording.h"

#include <string.h>

void markup_append(GString *markup, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *slot; (slot = strchr(format, '%')) != NULL; format = slot + 2) {
        g_assert(slot[1] == 's');
        g_autofree char *printable = wording_printable(va_arg(arguments, const char *));
        g_autofree char *escaped = g_markup_escape_text(printable, -1);
        g_string_append_len(markup, format, slot - format);
        g_string_append(markup, escaped);
    }
    g_string_append(markup, format);
    va_end(arguments);
}

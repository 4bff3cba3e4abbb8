#include "job/shrink_options.h"

#include "base/buffer.h"
#include "math/geometry.h"

void mari_shrink_summary(mari_buffer *text, const mari_shrink_report *report, const char *besides)
{
    mari_buffer_format(text, "Compressed to %s MB:\n",
                       mari_number_fixed((double)report->file_bytes / 1e6, 2).text);
    mari_buffer_format(text, "  vertices moved by up to %s mm%s%s\n",
                       mari_number_fixed(report->position_error * 1000.0, 2).text,
                       besides ? ", besides " : "", besides ? besides : "");
    mari_buffer_format(text, "  normals turned by up to %s degrees\n",
                       mari_number_fixed(report->normal_error / MARI_RADIANS_PER_DEGREE, 2).text);
    mari_buffer_format(text,
                       "  colours changed by %s of 255 in the worst image (root mean square)\n",
                       mari_number_fixed(report->color_error, 1).text);
    if (report->dropped_morph_count == 0) return;
    mari_buffer_format(text,
                       "  unused morph targets dropped: %d; the option all-morphs keeps them\n",
                       report->dropped_morph_count);
}

#include "job/report.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"
#include "support/stored.h"
#include <stdio.h>

static const mari_stored_format format = {"report", .version = 1};

static const char *const up_names[] = {"auto", "x", "y", "z", "-x", "-y", "-z"};
static const char *const rest_names[] = {"auto", "static", "bind", "frame"};

static mari_number_text shown(float value, int fault)
{
    return mari_number_fixed(value * mari_fault_names[fault].per_si_unit, 1);
}

static void write_measure(mari_buffer *text, mari_measure measure, int fault)
{
    char frame[24] = "";
    if (mari_fault_shows(measure, fault)) {
        snprintf(frame, sizeof frame, "frame %d", measure.worst_frame);
    }
    mari_buffer_format(text, " %7s %-4s %-11s", shown(measure.worst, fault).text,
                       mari_fault_names[fault].unit, frame);
}

static void describe_take(mari_buffer *text, const mari_job *job, int index)
{
    const mari_take *take = job->takes[index];
    const mari_retarget_report *report = &job->clips[index].report;
    char name[128];
    snprintf(name, sizeof name, "%s", take->name);
    mari_text_make_printable(name);
    mari_buffer_format(text, "%s: %d frames at %s fps%s", name, take->frame_count,
                       mari_number_shortest(take->frame_rate).text, take->loops ? ", loops" : "");
    if (!job->clips[index].retargeted) {
        mari_buffer_text(text, "\n");
        return;
    }
    mari_buffer_format(text, ", %s m/s (source: %s m a unit, %s up, %s rest pose)\n",
                       mari_number_fixed(report->stride_speed, 2).text,
                       mari_number_shortest(report->metres_per_unit).text, up_names[report->up],
                       rest_names[report->rest]);
    mari_buffer_format(text, "  %-13s %12s %24s\n", "worst", "before", "after");
    for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
        if (!mari_fault_is_listed(report, fault, take->loops)) continue;
        mari_fault_measures measures = mari_retarget_fault(report, (mari_fault)fault);
        mari_buffer_format(text, "  %-13s", mari_fault_names[fault].label);
        write_measure(text, measures.before, fault);
        write_measure(text, measures.after, fault);
        while (text->size && text->data[text->size - 1] == ' ') text->size--;
        mari_buffer_text(text, "\n");
    }
    if (report->floating_seconds > 0.0f) {
        mari_buffer_format(text, "  off the floor for %s s without a jump\n",
                           mari_number_fixed(report->floating_seconds, 1).text);
    }
}

void mari_job_summary(mari_buffer *text, const mari_job *job)
{
    for (int i = 0; i < job->take_count; i++) describe_take(text, job, i);
    mari_buffer_append(text, job->written.data, job->written.size);
}

static bool is_missed(const mari_job_clip *clip, int fault)
{
    return clip->retargeted &&
           mari_retarget_fault(&clip->report, (mari_fault)fault).after.worst > clip->limits[fault];
}

int mari_job_missed_limits(mari_buffer *text, const mari_job *job)
{
    int count = 0;
    for (int i = 0; i < job->take_count; i++) {
        const mari_job_clip *clip = &job->clips[i];
        for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
            if (!is_missed(clip, fault)) continue;
            mari_measure measure = mari_retarget_fault(&clip->report, (mari_fault)fault).after;
            mari_error line;
            mari_error_set(&line, MARI_OK,
                           "%s, clip '%s': %s is %s %s at frame %d, which exceeds the limit of %s",
                           clip->source, job->takes[i]->name, mari_fault_names[fault].label,
                           shown(measure.worst, fault).text, mari_fault_names[fault].unit,
                           measure.worst_frame, shown(clip->limits[fault], fault).text);
            mari_buffer_format(text, "%s\n", line.message);
            count++;
        }
    }
    return count;
}

json_t *mari_report_source(float metres_per_unit, mari_up_axis up, mari_rest_pose rest)
{
    return json_pack("{s:f, s:s, s:s}", "metresPerUnit", (double)metres_per_unit, "up",
                     up_names[up], "rest", rest_names[rest]);
}

static json_t *measures_json(const mari_retarget_report *report, bool after)
{
    json_t *all = json_object();
    for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
        mari_fault_measures measures = mari_retarget_fault(report, (mari_fault)fault);
        if (!measures.measured) continue;
        mari_measure measure = after ? measures.after : measures.before;
        float unit = mari_fault_names[fault].per_si_unit;
        json_t *frame =
            measure.worst_frame == MARI_NONE ? json_null() : json_integer(measure.worst_frame);
        json_object_set_new(all, mari_fault_names[fault].key,
                            json_pack("{s:f, s:f, s:o}", "worst", (double)(measure.worst * unit),
                                      "mean", (double)(measure.mean * unit), "worstFrame", frame));
    }
    return all;
}

static json_t *clip_json(const mari_take *take, const mari_job_clip *clip)
{
    const mari_retarget_report *report = &clip->report;
    json_t *json =
        json_pack("{s:s, s:i, s:f, s:b}", "name", take->name, "frames", take->frame_count, "fps",
                  (double)take->frame_rate, "loops", take->loops);
    if (!clip->retargeted) return json;
    json_t *events = json_array(), *missed = json_array();
    for (int i = 0; i < take->event_count; i++) {
        json_array_append_new(events, json_pack("{s:s, s:f}", "name", take->events[i].name, "time",
                                                (double)take->events[i].time));
    }
    for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
        if (is_missed(clip, fault))
            json_array_append_new(missed, json_string(mari_fault_names[fault].key));
    }
    json_object_set_new(json, "floatingSeconds", json_real((double)report->floating_seconds));
    json_object_update_new(
        json, json_pack("{s:o, s:f, s:o, s:o, s:o, s:o}", "source",
                        mari_report_source(report->metres_per_unit, report->up, report->rest),
                        "strideSpeed", (double)report->stride_speed, "footsteps", events, "before",
                        measures_json(report, false), "after", measures_json(report, true),
                        "missedLimits", missed));
    return json;
}

bool mari_job_report_json(mari_buffer *text, const mari_job *job, mari_error *error)
{
    json_t *root = mari_stored_begin(&format), *clips = json_array();
    for (int i = 0; i < job->take_count; i++) {
        json_array_append_new(clips, clip_json(job->takes[i], &job->clips[i]));
    }
    json_object_set_new(root, "clips", clips);
    return mari_stored_write(text, root, error);
}

#include "studio/timeline.h"

#include "retarget/faults.h"

bool mari_timeline_next_contact(mari_timeline_contact *contact, const mari_preview *preview)
{
    if (!preview->planted) return false;
    int frame = contact->first + contact->count, end = preview->take->frame_count;
    for (int support = (int)contact->part + contact->side; support < MARI_SUPPORT_SEAT; support++) {
        while (frame < end && !(preview->planted[frame] >> support & 1)) frame++;
        int first = frame;
        while (frame < end && preview->planted[frame] >> support & 1) frame++;
        if (frame > first) {
            int side = mari_bone_side(mari_support_bone((mari_support)support));
            *contact =
                (mari_timeline_contact){(mari_support)(support - side), side, first, frame - first};
            return true;
        }
        frame = 0;
    }
    return false;
}

bool mari_timeline_measures(const mari_preview *preview, mari_fault fault)
{
    return preview->kind == MARI_PREVIEW_CLIP && preview->raw &&
           (unsigned)fault < MARI_ALL_FAULT_COUNT &&
           mari_fault_is_listed(&preview->report, (int)fault, preview->take->loops);
}

mari_timeline_mark mari_timeline_worst(const mari_preview *preview, mari_fault fault, bool after)
{
    mari_fault_measures both = mari_retarget_fault(&preview->report, fault);
    mari_measure measure = after ? both.after : both.before;
    bool shows = mari_timeline_measures(preview, fault) && mari_fault_shows(measure, (int)fault);
    return (mari_timeline_mark){measure.worst * mari_fault_names[fault].per_si_unit,
                                shows ? measure.worst_frame : MARI_NONE};
}

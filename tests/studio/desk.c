#include "studio/desk.h"

#include "base/buffer.h"
#include <limits.h>
#include <stdio.h>
#include <string.h>

mari_studio studio;
mari_storage *desk_storage;
double seconds_now;
mari_error last_ending;

static double read_clock(void)
{
    return seconds_now;
}

static void note_ending(void *unused, int ticket, const mari_error *error)
{
    (void)unused, (void)ticket;
    last_ending = error ? *error : (mari_error){0};
}

int desk_begin(void **state)
{
    (void)state;
    desk_storage = mari_memory_storage_create(NULL);
    mari_studio_begin(
        &studio, &(mari_studio_host){
                     desk_storage, {".made", ".given", "out"}, read_clock, .ended = note_ending});
    require(mari_recipe_set(&studio.recipe, "hair", "off", NULL, NULL));
    mari_studio_open(&studio, NULL, 0, MARI_ROLE_ANY);
    desk_settle();
    require(studio.preview && studio.preview->kind == MARI_PREVIEW_CLIP);
    return 0;
}

int desk_end(void **state)
{
    (void)state;
    mari_studio_release(&studio);
    mari_memory_storage_destroy(desk_storage);
    return 0;
}

static void move(void *context, void *bytes, size_t size)
{
    desk_parcel *p = context;
    if (!p->parcel.unpacking) {
        mari_buffer_append(&p->bytes, bytes, size);
        return;
    }
    require(p->read + size <= p->bytes.size);
    memcpy(bytes, p->bytes.data + p->read, size);
    p->read += size;
    p->parcel.out_of_memory = --p->moves_left == 0;
}

mari_parcel *desk_pack(desk_parcel *p)
{
    mari_buffer_release(&p->bytes);
    p->parcel = (mari_parcel){.move = move, .context = p};
    return &p->parcel;
}

mari_parcel *desk_unpack(desk_parcel *p, int moves_left)
{
    p->parcel = (mari_parcel){.unpacking = true, .move = move, .context = p};
    p->read = 0;
    p->moves_left = moves_left;
    return &p->parcel;
}

void desk_run(mari_task *task)
{
    desk_parcel p = {0};
    mari_task copy = {0};
    mari_task_begin(&copy, desk_storage);
    mari_parcel_files(desk_pack(&p), &task->files, false);
    mari_parcel_files(desk_unpack(&p, INT_MAX), &copy.files, false);
    mari_parcel_task_order(desk_pack(&p), task);
    mari_parcel_task_order(desk_unpack(&p, INT_MAX), &copy);
    require(p.read == p.bytes.size);
    copy.cancelled = task->cancelled;
    mari_task_run(&copy, NULL, NULL);
    mari_parcel_task_outcome(desk_pack(&p), &copy);
    mari_task_release(&copy);
    mari_parcel_task_outcome(desk_unpack(&p, INT_MAX), task);
    require(p.read == p.bytes.size);
    mari_buffer_release(&p.bytes);
}

mari_task *desk_take(mari_task_kind kind)
{
    mari_task *task = mari_studio_next_task(&studio);
    require(task && task->order.kind == kind);
    return task;
}

void desk_finish(mari_task *task)
{
    desk_run(task);
    mari_studio_finish_task(&studio, task);
}

int desk_settle(void)
{
    int count = 0;
    for (mari_task *task; (task = mari_studio_next_task(&studio)); count++) desk_finish(task);
    require(mari_studio_foremost_work(&studio) == MARI_WORK_COUNT);
    return count;
}

const char *desk_message(void)
{
    return studio.message.text.size ? (const char *)studio.message.text.data : "";
}

void desk_set(const char *name, const char *text)
{
    seconds_now += 10.0;
    if (!mari_studio_set(&studio, name, text)) test_stop(__FILE__, __LINE__, "%s", desk_message());
}

void desk_write(const char *path, const char *text)
{
    require(mari_storage_write(desk_storage, path, test_text(text), NULL));
}

void desk_copy(const char *path, const char *from)
{
    mari_buffer bytes = {0};
    require(mari_storage_read(&bytes, desk_storage, from, SIZE_MAX, NULL) &&
            mari_storage_write(desk_storage, path, mari_buffer_bytes(&bytes), NULL));
    mari_buffer_release(&bytes);
}

void desk_open(const char *const *paths)
{
    int count = 0;
    while (paths[count]) count++;
    mari_studio_open(&studio, paths, count, MARI_ROLE_ANY);
    desk_settle();
}

bool desk_notes_mention(const char *text)
{
    mari_buffer notes = {0};
    int count = mari_studio_notes(&notes, &studio);
    bool found = false;
    for (const char *note = (const char *)notes.data; count-- > 0; note += strlen(note) + 1)
        found |= strstr(note, text) != NULL;
    mari_buffer_release(&notes);
    return found;
}

void assert_job_writes_the_same(const mari_recipe *recipe, mari_output output, const char *path,
                                const char *twin)
{
    mari_error error;
    mari_recipe copy;
    mari_job *job = NULL;
    assert_done(mari_recipe_copy(&copy, recipe, &error) &&
                    mari_recipe_set(&copy, "output", path, NULL, &error) &&
                    (job = mari_job_create(&copy, output, NULL, &error)) &&
                    mari_job_write(job, &error),
                error);
    mari_job_destroy(job);
    mari_recipe_release(&copy);

    int compared = 0;
    for (int i = 0; i < mari_memory_storage_count(desk_storage); i++) {
        const char *written = mari_memory_storage_path(desk_storage, i);
        if (strncmp(written, path, strlen(path)) != 0) continue;
        char other[256];
        snprintf(other, sizeof other, "%s%s", twin, written + strlen(path));
        mari_bytes a = mari_memory_storage_get(desk_storage, written);
        mari_bytes b = mari_memory_storage_get(desk_storage, other);
        if (!b.data || a.size != b.size || memcmp(a.data, b.data, a.size) != 0)
            test_stop(__FILE__, __LINE__, "%s differs from %s", other, written);
        compared++;
    }
    require(compared > 0);
}

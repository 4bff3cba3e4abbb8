/* What the C code asks of the JavaScript around it. instance.js has the other side. */
#ifndef ENGINE_HOST_H
#define ENGINE_HOST_H

#include <marionette/storage.h>

/* The files of the page, or a worker's copy of their list. */
extern const mari_storage host_storage;

/* The `move` of a mari_parcel. */
void host_move(void *unused, void *bytes, size_t size);

void host_progress(void *unused, const char *stage, float done);
void host_changed(int changes);

/* `code` is empty when the work went well. */
void host_ended(int ticket, const char *code, const char *message);

#endif

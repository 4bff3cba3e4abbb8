/* The picture. A thread of its own draws it, so a heavy scene never holds up the window. */
#include "studio.h"

#include "base/number.h"
#include "support/clock.h"

/* Goes to the painter, and comes back filled. With no preview it ends the painter. */
typedef struct order {
    mari_preview *preview;
    mari_viewing viewing;
    mari_pixels pixels;
    mari_render_stats stats;
    double seconds;
    char device[128];
    bool drawn;
    mari_error error;
} order;

typedef struct viewport {
    studio *s;
    GtkWidget *area, *picture, *captions, *figures;
    GThread *painter;
    GAsyncQueue *orders;
    order order;
    bool is_painting, is_stale, has_failed;
    guint tick;
    gint64 last_tick;
    double frame_seconds; /* a running mean */
    double drag_x, drag_y;
} viewport;

static void send_order(viewport *v, bool draft)
{
    studio *s = v->s;
    int scale = gtk_widget_get_scale_factor(v->area);
    int width = gtk_widget_get_width(v->area) * scale;
    int height = gtk_widget_get_height(v->area) * scale;
    v->is_stale = v->is_painting;
    if (v->is_painting || !s->model.preview || width < MARI_PANE_COUNT || height < 1) return;
    width -= width % mari_viewing_panes(&s->model.viewing, s->model.preview);
    v->order = (order){mari_preview_hold(s->model.preview), s->model.viewing,
                       .pixels = {width, height, g_malloc_n((gsize)width * (gsize)height, 4)}};
    v->order.viewing.draft = draft;
    v->order.viewing.pixel_scale = (float)scale;
    v->is_painting = true;
    g_async_queue_push(v->orders, &v->order);
}

static void show_figures(viewport *v, const order *o)
{
    bool is_crowd = !o->preview->take;
    gtk_widget_set_visible(v->figures, is_crowd);
    if (!is_crowd || !o->viewing.draft) return;
    bool is_steady = fabs(o->seconds - v->frame_seconds) < 0.5 * v->frame_seconds;
    v->frame_seconds += (o->seconds - v->frame_seconds) * (is_steady ? 0.1 : 1.0);
    g_autofree char *text =
        g_strdup_printf("%s ms a frame · %d in view · %d draw calls · %s M triangles\n%s",
                        mari_number_fixed(v->frame_seconds * 1e3, 1).text,
                        o->stats.visible_instances, o->stats.draw_calls,
                        mari_number_fixed((double)o->stats.triangles / 1e6, 2).text, o->device);
    gtk_label_set_text(GTK_LABEL(v->figures), text);
}

static void show_order(viewport *v, order *o)
{
    gsize stride = 4 * (gsize)o->pixels.width;
    g_autoptr(GBytes) bytes =
        g_bytes_new_take(g_steal_pointer(&o->pixels.rgba), stride * (gsize)o->pixels.height);
    g_autoptr(GdkTexture) texture = gdk_memory_texture_new(
        o->pixels.width, o->pixels.height, GDK_MEMORY_R8G8B8A8_PREMULTIPLIED, bytes, stride);
    gtk_picture_set_paintable(GTK_PICTURE(v->picture), GDK_PAINTABLE(texture));
    gtk_widget_set_visible(v->captions, mari_viewing_panes(&o->viewing, o->preview) > 1);
    show_figures(v, o);
    const mari_take *take = o->preview->take;
    if (o->viewing.draft) return;
    if (take) mari_studio_log(&v->s->model, "drew frame %d", mari_viewing_frame(&o->viewing, take));
    if (!take) mari_studio_log(&v->s->model, "drew a crowd of %d", o->viewing.crowd_count);
}

/* Each change is drawn as a draft first, and finely once nothing moves. */
static gboolean take_order(gpointer data)
{
    viewport *v = data;
    order *o = &v->order;
    if (o->drawn) show_order(v, o);
    if (!o->drawn && !v->has_failed)
        mari_studio_tell(&v->s->model, MARI_TOPIC_GRAPHICS, o->error.code, o->error.message);
    v->has_failed = !o->drawn;
    v->is_painting = false;
    g_clear_pointer(&o->pixels.rgba, g_free);
    g_clear_pointer(&o->preview, mari_preview_release);
    const mari_take *take = mari_studio_take(&v->s->model);
    bool moves = v->s->model.playing && !(take && take->frame_count == 1);
    if (v->is_stale || (o->drawn && o->viewing.draft && !moves)) send_order(v, v->is_stale);
    return G_SOURCE_REMOVE;
}

static gpointer paint(gpointer data)
{
    viewport *v = data;
    mari_error failure;
    mari_viewer *viewer = mari_viewer_create(&failure);
    for (order *o; (o = g_async_queue_pop(v->orders))->preview;) {
        double start = mari_clock_seconds();
        if (!viewer) o->error = failure;
        o->drawn = viewer && mari_viewer_draw(&o->pixels, &o->stats, viewer, o->preview,
                                              &o->viewing, &o->error);
        o->seconds = mari_clock_seconds() - start;
        if (viewer) g_strlcpy(o->device, mari_viewer_device(viewer), sizeof o->device);
        g_idle_add_full(G_PRIORITY_DEFAULT, take_order, v, NULL);
    }
    mari_viewer_destroy(viewer);
    return NULL;
}

static void stop_painter(viewport *v)
{
    order last = {0};
    g_async_queue_push(v->orders, &last);
    g_thread_join(v->painter);
    g_idle_remove_by_data(v);
    g_async_queue_unref(v->orders);
    g_free(v->order.pixels.rgba);
    mari_preview_release(v->order.preview);
}

/* The clock is real time: a slow device drops frames. */
static gboolean tick(GtkWidget *area, GdkFrameClock *clock, gpointer data)
{
    (void)area;
    viewport *v = data;
    if (v->is_painting) return G_SOURCE_CONTINUE;
    gint64 now = gdk_frame_clock_get_frame_time(clock);
    float seconds = v->last_tick ? (float)(now - v->last_tick) * 1e-6f : 0.0f;
    v->last_tick = now;
    mari_studio_advance(&v->s->model, seconds);
    return G_SOURCE_CONTINUE;
}

static void update(studio *s, void *part, mari_studio_change changes)
{
    (void)changes;
    viewport *v = part;
    if (s->model.playing && !v->tick) {
        v->last_tick = 0;
        v->tick = gtk_widget_add_tick_callback(v->area, tick, v, NULL);
    } else if (!s->model.playing && v->tick) {
        gtk_widget_remove_tick_callback(v->area, v->tick);
        v->tick = 0;
    }
    send_order(v, true);
}

static void redraw(viewport *v)
{
    send_order(v, true);
}

/* ---- The camera ---- */

static void begin_drag(viewport *v)
{
    v->drag_x = v->drag_y = 0.0;
    gtk_window_set_focus(v->s->window, NULL);
}

static void drag(GtkGestureSingle *gesture, double x, double y, viewport *v)
{
    double height = gtk_widget_get_height(v->area);
    float across = (float)((x - v->drag_x) / height), down = (float)((y - v->drag_y) / height);
    v->drag_x = x;
    v->drag_y = y;
    bool pans = gtk_gesture_single_get_current_button(gesture) != GDK_BUTTON_PRIMARY ||
                gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture)) &
                    GDK_SHIFT_MASK;
    (pans ? mari_orbit_pan : mari_orbit_turn)(&v->s->model.viewing.orbit, across, down);
    studio_notify(v->s, MARI_CHANGED_VIEW);
}

static gboolean scroll(studio *s, double across, double down)
{
    (void)across;
    mari_orbit_zoom(&s->model.viewing.orbit, mari_clamp((float)-down, -2.0f, 2.0f));
    studio_notify(s, MARI_CHANGED_VIEW);
    return TRUE;
}

static void click(studio *s, int count)
{
    if (count != 2) return;
    s->model.viewing.orbit = (mari_orbit){0};
    studio_notify(s, MARI_CHANGED_VIEW);
}

static void add_camera_controls(viewport *v)
{
    GtkGesture *dragging = gtk_gesture_drag_new(), *clicking = gtk_gesture_click_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(dragging), 0);
    g_signal_connect_swapped(dragging, "drag-begin", G_CALLBACK(begin_drag), v);
    g_signal_connect(dragging, "drag-update", G_CALLBACK(drag), v);
    g_signal_connect_swapped(clicking, "pressed", G_CALLBACK(click), v->s);
    GtkEventController *wheel =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
    g_signal_connect_swapped(wheel, "scroll", G_CALLBACK(scroll), v->s);
    gtk_widget_add_controller(v->area, GTK_EVENT_CONTROLLER(dragging));
    gtk_widget_add_controller(v->area, GTK_EVENT_CONTROLLER(clicking));
    gtk_widget_add_controller(v->area, wheel);
    gtk_widget_set_cursor_from_name(v->area, "grab");
}

/* ---- What lies over the picture ---- */

static GtkWidget *lay_over(GtkWidget *overlay, GtkWidget *child, GtkAlign across, GtkAlign down)
{
    g_object_set(child, "can-target", FALSE, "halign", across, "valign", down, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), child);
    return child;
}

static GtkWidget *captions(void)
{
    static const char *const names[MARI_PANE_COUNT] = {"Source", "Raw copy", "Corrected"};
    GtkWidget *box = studio_box(GTK_ORIENTATION_HORIZONTAL, 0, "panes");
    g_object_set(box, "homogeneous", TRUE, "visible", FALSE, NULL);
    for (int pane = 0; pane < MARI_PANE_COUNT; pane++)
        gtk_label_set_yalign(GTK_LABEL(studio_add(box, gtk_label_new(names[pane]))), 0.0f);
    return box;
}

GtkWidget *studio_viewport(studio *s)
{
    viewport *v = g_new0(viewport, 1);
    v->s = s;
    v->area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 300, "content-height", 200,
                           "vexpand", TRUE, NULL);
    gtk_widget_add_css_class(v->area, "viewport");
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", v->area, NULL);
    lay_over(overlay, studio_label("Preparing the view…", "waiting"), GTK_ALIGN_CENTER,
             GTK_ALIGN_CENTER);
    v->picture = lay_over(overlay, g_object_new(GTK_TYPE_PICTURE, "keep-aspect-ratio", FALSE, NULL),
                          GTK_ALIGN_FILL, GTK_ALIGN_FILL);
    v->captions = lay_over(overlay, captions(), GTK_ALIGN_FILL, GTK_ALIGN_FILL);
    v->figures = lay_over(overlay, studio_label("", "figures"), GTK_ALIGN_START, GTK_ALIGN_START);
    gtk_widget_hide(v->figures);
    lay_over(
        overlay,
        studio_label("Drag to turn · Shift-drag to move · Scroll to zoom · Double-click to reset",
                     "hint"),
        GTK_ALIGN_CENTER, GTK_ALIGN_END);
    add_camera_controls(v);

    v->orders = g_async_queue_new();
    v->painter = g_thread_new("painter", paint, v);
    g_signal_connect_swapped(v->area, "resize", G_CALLBACK(redraw), v);
    g_signal_connect_swapped(v->area, "unrealize", G_CALLBACK(stop_painter), v);
    studio_watch(s, MARI_CHANGED_VIEW, update, v);
    return overlay;
}

/* Playing and scrubbing, with the contacts and the worst frames marked. */
#include "studio.h"

#include "base/number.h"
#include "math/color.h"
#include "retarget/faults.h"
#include "studio/overlay.h"
#include "studio/timeline.h"

/* In pixels. Below the ruler lie the lanes, each named in the gutter. */
enum { GUTTER = 50, MARGIN = 14, RULER = 20, LANE = 15 };
enum { LEFT_LANE = MARI_LEFT, RIGHT_LANE = MARI_RIGHT, WORST_LANE, LANE_COUNT };

static const GdkRGBA ink = {0.62f, 0.65f, 0.71f, 1.0f}, faint = {1.0f, 1.0f, 1.0f, 0.06f},
                     amber = {0.98f, 0.76f, 0.28f, 1.0f}, white = {0.96f, 0.97f, 1.0f, 1.0f};
static const float speeds[] = {0.1f, 0.25f, 0.5f, 1.0f, 2.0f};

typedef struct timeline {
    GtkWidget *play, *clock, *area;
} timeline;

typedef struct canvas {
    cairo_t *cairo;
    GtkWidget *area;
    const mari_preview *preview;
} canvas;

static double track_width(GtkWidget *area)
{
    return MAX(gtk_widget_get_width(area) - GUTTER - MARGIN, 1);
}

static double frame_x(GtkWidget *area, const mari_take *take, double frame)
{
    double share = frame / MAX(take->frame_count - 1, 1);
    return GUTTER + track_width(area) * CLAMP(share, 0.0, 1.0);
}

static double lane_middle(int lane)
{
    return RULER + LANE * (lane + 0.5);
}

static void fill(const canvas *c, const GdkRGBA *color, double x, double y, double width,
                 double height)
{
    gdk_cairo_set_source_rgba(c->cairo, color);
    cairo_rectangle(c->cairo, x, y, width, height);
    cairo_fill(c->cairo);
}

static void write_text(const canvas *c, const char *text, double x, double middle)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(c->area, text);
    int height;
    pango_layout_get_pixel_size(layout, NULL, &height);
    gdk_cairo_set_source_rgba(c->cairo, &ink);
    cairo_move_to(c->cairo, round(x), round(middle - 0.5 * height));
    pango_cairo_show_layout(c->cairo, layout);
    cairo_new_path(c->cairo);
}

static void draw_ruler(const canvas *c, const mari_take *take)
{
    static const double least_gap = 60.0, growths[] = {2.0, 2.5, 2.0};
    double duration = mari_take_duration(take), step = 0.1, width = track_width(c->area);
    for (int i = 0; step * width < least_gap * duration; i++) step *= growths[i % 3];
    for (int i = 0; i * step <= duration; i++) {
        double x = round(frame_x(c->area, take, i * step * take->frame_rate));
        fill(c, &ink, x, 4.0, 1.0, RULER - 7.0);
        g_autofree char *text =
            g_strconcat(mari_number_fixed(i * step, step < 0.9).text, " s", NULL);
        if (x < GUTTER + width - 24.0) write_text(c, text, x + 4.0, 0.5 * RULER);
    }
}

/* Feet are thick bars; hands, knees and elbows are thin ones above them. */
static void draw_contact(const canvas *c, mari_timeline_contact contact)
{
    const mari_take *take = c->preview->take;
    mari_vec3 linear = mari_sketch_side_color(contact.side);
    GdkRGBA color = {mari_linear_to_srgb(linear.x), mari_linear_to_srgb(linear.y),
                     mari_linear_to_srgb(linear.z), 0.9f};
    bool is_foot = contact.part == MARI_SUPPORT_FOOT;
    double top = lane_middle(contact.side) - (is_foot ? 2.5 : 5.5);
    double from = frame_x(c->area, take, contact.first - 0.5);
    double to = frame_x(c->area, take, contact.first + contact.count - 0.5);
    fill(c, &color, from, top, to - from, is_foot ? 8.0 : 2.0);
}

/* Hollow for the raw copy, and solid for the result. */
static void draw_worst_frames(const canvas *c, bool after)
{
    static const double radius = 4.5;
    for (mari_fault fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
        int frame = mari_timeline_worst(c->preview, fault, after).frame;
        if (frame == MARI_NONE) continue;
        double x = frame_x(c->area, c->preview->take, frame);
        cairo_move_to(c->cairo, x, lane_middle(WORST_LANE) - radius);
        cairo_rel_line_to(c->cairo, radius, radius);
        cairo_rel_line_to(c->cairo, -radius, radius);
        cairo_rel_line_to(c->cairo, -radius, -radius);
        cairo_close_path(c->cairo);
        gdk_cairo_set_source_rgba(c->cairo, after ? &amber : &ink);
        cairo_set_line_width(c->cairo, 1.0);
        (after ? cairo_fill : cairo_stroke)(c->cairo);
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer data)
{
    static const char *const lanes[LANE_COUNT] = {"Left", "Right", "Worst"};
    (void)width;
    const studio *s = data;
    const mari_take *take = mari_studio_take(&s->model);
    canvas c = {cairo, GTK_WIDGET(area), s->model.preview};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        fill(&c, &faint, GUTTER, RULER + LANE * lane + 1.0, track_width(c.area), LANE - 2.0);
        write_text(&c, lanes[lane], 6.0, lane_middle(lane));
    }
    if (!take) return;
    draw_ruler(&c, take);
    for (mari_timeline_contact contact = {0}; mari_timeline_next_contact(&contact, c.preview);)
        draw_contact(&c, contact);
    draw_worst_frames(&c, false);
    draw_worst_frames(&c, true);
    double x = frame_x(c.area, take, s->model.viewing.time * take->frame_rate);
    fill(&c, &white, x - 1.0, 2.0, 2.0, height - 2.0);
    cairo_arc(cairo, x, 5.0, 4.5, 0.0, 2.0 * G_PI);
    cairo_fill(cairo);
}

static gboolean explain(GtkWidget *area, int x, int y, gboolean by_key, GtkTooltip *tip, studio *s)
{
    if (by_key || y < RULER || !mari_studio_take(&s->model) || !s->model.preview->planted)
        return FALSE;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; y >= RULER + LANE * WORST_LANE && i < 2 * MARI_ALL_FAULT_COUNT; i++) {
        const mari_fault_name *name = &mari_fault_names[i / 2];
        mari_timeline_mark mark = mari_timeline_worst(s->model.preview, (mari_fault)(i / 2), i % 2);
        if (mark.frame == MARI_NONE ||
            fabs(frame_x(area, s->model.preview->take, mark.frame) - x) > 6.0)
            continue;
        g_string_append_printf(text, "%sFrame %d, %s: %s %s %s", text->len ? "\n" : "", mark.frame,
                               i % 2 ? "corrected" : "raw copy", name->label,
                               mari_number_fixed(mark.amount, 1).text, name->unit);
    }
    gtk_tooltip_set_text(tip, text->len ? text->str
                                        : "Thick bars: a planted foot. Thin bars: a hand, knee or "
                                          "elbow.\nDiamonds: the worst frames, hollow before "
                                          "correction and solid after.");
    return TRUE;
}

static void scrub(GtkGestureDrag *gesture, studio *s, double moved)
{
    double start = 0.0;
    gtk_gesture_drag_get_start_point(gesture, &start, NULL);
    GtkWidget *area = gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(gesture));
    double share = (start + moved - GUTTER) / track_width(area);
    gtk_window_set_focus(s->window, NULL);
    if (mari_studio_take(&s->model))
        mari_studio_seek(&s->model, (float)share * mari_take_duration(mari_studio_take(&s->model)));
}

static void begin_scrub(GtkGestureDrag *gesture, double x, double y, studio *s)
{
    (void)x, (void)y;
    scrub(gesture, s, 0.0);
}

static void go_on_scrubbing(GtkGestureDrag *gesture, double x, double y, studio *s)
{
    (void)y;
    scrub(gesture, s, x);
}

static void toggle_play(studio *s)
{
    mari_studio_play(&s->model, !s->model.playing);
}

static void toggle_repeat(GtkToggleButton *button, studio *s)
{
    s->model.repeats = gtk_toggle_button_get_active(button);
}

static void choose_speed(GtkDropDown *chooser, GParamSpec *property, studio *s)
{
    (void)property;
    s->model.speed = speeds[gtk_drop_down_get_selected(chooser)];
}

static void step(GtkButton *button, studio *s)
{
    mari_studio_step(&s->model, studio_index(button));
}

/* These keys work anywhere but in text, in a list that is open, and on a slider. */
static gboolean press_key(studio *s, guint key, guint code, GdkModifierType modifiers)
{
    (void)code;
    GtkWidget *focus = gtk_window_get_focus(s->window);
    if (focus && (GTK_IS_EDITABLE(focus) || gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER) ||
                  (GTK_IS_RANGE(focus) && key != GDK_KEY_space)))
        return FALSE;
    int frames = modifiers & GDK_SHIFT_MASK ? 10 : 1;
    switch (key) {
    case GDK_KEY_space: toggle_play(s); return TRUE;
    case GDK_KEY_Left: mari_studio_step(&s->model, -frames); return TRUE;
    case GDK_KEY_Right: mari_studio_step(&s->model, frames); return TRUE;
    case GDK_KEY_Home: mari_studio_seek(&s->model, 0.0f); return TRUE;
    case GDK_KEY_End: mari_studio_seek(&s->model, INFINITY); return TRUE;
    default: return FALSE;
    }
}

static void update(studio *s, void *part, mari_studio_change changes)
{
    (void)changes;
    timeline *t = part;
    const char *icon =
        s->model.playing ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";
    if (g_strcmp0(icon, gtk_button_get_icon_name(GTK_BUTTON(t->play))) != 0)
        gtk_button_set_icon_name(GTK_BUTTON(t->play), icon);
    const mari_take *take = mari_studio_take(&s->model);
    g_autofree char *text =
        take ? g_strdup_printf("Frame %d of %d · %s s%s",
                               mari_viewing_frame(&s->model.viewing, take), take->frame_count - 1,
                               mari_number_fixed(s->model.viewing.time, 2).text,
                               take->loops ? " · loops" : "")
             : g_strdup("");
    gtk_label_set_label(GTK_LABEL(t->clock), text);
    gtk_widget_set_visible(t->area, take || !s->model.preview);
    gtk_widget_queue_draw(t->area);
}

static GtkWidget *add_button(GtkWidget *row, const char *icon, const char *tip, int frames,
                             studio *s)
{
    GtkWidget *button = studio_add(row, studio_button(tip, icon, tip, NULL));
    gtk_button_set_has_frame(GTK_BUTTON(button), FALSE);
    studio_set_index(button, frames);
    if (frames) g_signal_connect(button, "clicked", G_CALLBACK(step), s);
    if (!frames) g_signal_connect_swapped(button, "clicked", G_CALLBACK(toggle_play), s);
    return button;
}

static GtkWidget *transport(studio *s, timeline *t)
{
    GtkWidget *row = studio_box(GTK_ORIENTATION_HORIZONTAL, 2, NULL);
    add_button(row, "media-skip-backward-symbolic", "One frame back (←)", -1, s);
    t->play = add_button(row, "media-playback-start-symbolic", "Play or pause (Space)", 0, s);
    add_button(row, "media-skip-forward-symbolic", "One frame forward (→)", 1, s);
    t->clock = studio_add(row, studio_label("", "clock"));
    gtk_widget_set_hexpand(t->clock, TRUE);
    GtkWidget *repeat = studio_add(row, gtk_toggle_button_new_with_label("Repeat"));
    g_object_set(repeat, "active", s->model.repeats, "has-frame", FALSE, "focus-on-click", FALSE,
                 NULL);
    g_signal_connect(repeat, "toggled", G_CALLBACK(toggle_repeat), s);
    GtkWidget *speed = studio_add(row, gtk_drop_down_new_from_strings((const char *[]){
                                           "0.1×", "0.25×", "0.5×", "1×", "2×", NULL}));
    g_object_set(speed, "selected", 3, "tooltip-text",
                 "The playback speed of this preview. It does not change the export.", NULL);
    g_signal_connect(speed, "notify::selected", G_CALLBACK(choose_speed), s);
    return row;
}

GtkWidget *studio_timeline(studio *s)
{
    timeline *t = g_new0(timeline, 1);
    GtkWidget *box = studio_box(GTK_ORIENTATION_VERTICAL, 4, "bar");
    studio_add(box, transport(s, t));
    t->area = studio_add(box, g_object_new(GTK_TYPE_DRAWING_AREA, "content-height",
                                           RULER + LANE * LANE_COUNT, "has-tooltip", TRUE, NULL));
    gtk_widget_add_css_class(t->area, "small");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(t->area), draw, s, NULL);
    g_signal_connect(t->area, "query-tooltip", G_CALLBACK(explain), s);
    GtkGesture *dragging = gtk_gesture_drag_new();
    g_signal_connect(dragging, "drag-begin", G_CALLBACK(begin_scrub), s);
    g_signal_connect(dragging, "drag-update", G_CALLBACK(go_on_scrubbing), s);
    gtk_widget_add_controller(t->area, GTK_EVENT_CONTROLLER(dragging));

    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), s);
    gtk_widget_add_controller(GTK_WIDGET(s->window), keys);
    studio_watch(s, MARI_CHANGED_VIEW, update, t);
    return box;
}

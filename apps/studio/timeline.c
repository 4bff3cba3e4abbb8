/* Playing and scrubbing, with the contacts and the worst frames marked. */
#include "studio.h"

#include "base/number.h"
#include "job/report.h"
#include "math/color.h"
#include "studio/overlay.h"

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
static void draw_contacts(const canvas *c, mari_support support)
{
    const mari_take *take = c->preview->take;
    int side = mari_bone_side(mari_support_bone(support));
    if (side == MARI_NONE) return;
    mari_vec3 linear = mari_sketch_side_color(side);
    GdkRGBA color = {mari_linear_to_srgb(linear.x), mari_linear_to_srgb(linear.y),
                     mari_linear_to_srgb(linear.z), 0.9f};
    bool is_foot = support < MARI_SUPPORT_HAND;
    double top = lane_middle(side) - (is_foot ? 2.5 : 5.5);
    for (int frame = 0, first = MARI_NONE; frame <= take->frame_count; frame++) {
        bool planted = frame < take->frame_count && c->preview->planted[frame] >> support & 1;
        if (planted && first == MARI_NONE) first = frame;
        if (planted || first == MARI_NONE) continue;
        double from = frame_x(c->area, take, first - 0.5);
        fill(c, &color, from, top, frame_x(c->area, take, frame - 0.5) - from, is_foot ? 8.0 : 2.0);
        first = MARI_NONE;
    }
}

static mari_measure measure_of(const mari_preview *preview, int fault, bool after)
{
    mari_fault_measures measures = mari_retarget_fault(&preview->report, (mari_fault)fault);
    return after ? measures.after : measures.before;
}

/* Hollow for the raw copy, and solid for the result. */
static void draw_worst_frames(const canvas *c, bool after)
{
    static const double radius = 4.5;
    for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
        mari_measure measure = measure_of(c->preview, fault, after);
        if (!mari_fault_shows(measure, fault)) continue;
        double x = frame_x(c->area, c->preview->take, measure.worst_frame);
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
    const mari_take *take = studio_take(s);
    canvas c = {cairo, GTK_WIDGET(area), s->preview};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        fill(&c, &faint, GUTTER, RULER + LANE * lane + 1.0, track_width(c.area), LANE - 2.0);
        write_text(&c, lanes[lane], 6.0, lane_middle(lane));
    }
    if (!take) return;
    draw_ruler(&c, take);
    if (s->preview->planted) {
        for (mari_support support = 0; support < MARI_SUPPORT_COUNT; support++)
            draw_contacts(&c, support);
        draw_worst_frames(&c, false);
        draw_worst_frames(&c, true);
    }
    double x = frame_x(c.area, take, s->viewing.time * take->frame_rate);
    fill(&c, &white, x - 1.0, 2.0, 2.0, height - 2.0);
    cairo_arc(cairo, x, 5.0, 4.5, 0.0, 2.0 * G_PI);
    cairo_fill(cairo);
}

static gboolean explain(GtkWidget *area, int x, int y, gboolean by_key, GtkTooltip *tip, studio *s)
{
    if (by_key || y < RULER || !studio_take(s) || !s->preview->planted) return FALSE;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; y >= RULER + LANE * WORST_LANE && i < 2 * MARI_ALL_FAULT_COUNT; i++) {
        int fault = i / 2;
        const mari_fault_name *name = &mari_fault_names[fault];
        mari_measure measure = measure_of(s->preview, fault, i % 2);
        if (!mari_fault_shows(measure, fault) ||
            fabs(frame_x(area, s->preview->take, measure.worst_frame) - x) > 6.0)
            continue;
        g_string_append_printf(text, "%sFrame %d, %s: %s %s %s", text->len ? "\n" : "",
                               measure.worst_frame, i % 2 ? "corrected" : "raw copy", name->label,
                               mari_number_fixed(measure.worst * name->per_si_unit, 1).text,
                               name->unit);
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
    if (studio_take(s)) studio_seek(s, (float)share * mari_take_duration(studio_take(s)));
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
    studio_play(s, !s->playing);
}

static void toggle_repeat(GtkToggleButton *button, studio *s)
{
    s->repeats = gtk_toggle_button_get_active(button);
}

static void choose_speed(GtkDropDown *chooser, GParamSpec *property, studio *s)
{
    (void)property;
    s->speed = speeds[gtk_drop_down_get_selected(chooser)];
}

static void step(GtkButton *button, studio *s)
{
    studio_step(s, studio_index(button));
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
    case GDK_KEY_Left: studio_step(s, -frames); return TRUE;
    case GDK_KEY_Right: studio_step(s, frames); return TRUE;
    case GDK_KEY_Home: studio_seek(s, 0.0f); return TRUE;
    case GDK_KEY_End: studio_seek(s, INFINITY); return TRUE;
    default: return FALSE;
    }
}

static void update(studio *s, void *part, studio_change changes)
{
    (void)changes;
    timeline *t = part;
    const char *icon =
        s->playing ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";
    if (g_strcmp0(icon, gtk_button_get_icon_name(GTK_BUTTON(t->play))) != 0)
        gtk_button_set_icon_name(GTK_BUTTON(t->play), icon);
    const mari_take *take = studio_take(s);
    g_autofree char *text =
        take ? g_strdup_printf("Frame %ld of %d · %s s%s",
                               lroundf(s->viewing.time * take->frame_rate), take->frame_count - 1,
                               mari_number_fixed(s->viewing.time, 2).text,
                               take->loops ? " · loops" : "")
             : g_strdup("");
    gtk_label_set_label(GTK_LABEL(t->clock), text);
    gtk_widget_set_visible(t->area, take || !s->preview);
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
    add_button(row, "media-skip-forward-symbolic", "One frame on (→)", 1, s);
    t->clock = studio_add(row, studio_label("", "clock"));
    gtk_widget_set_hexpand(t->clock, TRUE);
    GtkWidget *repeat = studio_add(row, gtk_toggle_button_new_with_label("Repeat"));
    g_object_set(repeat, "active", s->repeats, "has-frame", FALSE, "focus-on-click", FALSE, NULL);
    g_signal_connect(repeat, "toggled", G_CALLBACK(toggle_repeat), s);
    GtkWidget *speed = studio_add(row, gtk_drop_down_new_from_strings((const char *[]){
                                           "0.1×", "0.25×", "0.5×", "1×", "2×", NULL}));
    g_object_set(speed, "selected", 3, "tooltip-text", "How fast it plays here", NULL);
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
    studio_watch(s, STUDIO_VIEW, update, t);
    return box;
}

#include "studio.h"

#include "base/embedded.h"
#include "job/option.h"
#include <glib-unix.h>
#include <locale.h>

enum { STATUS_FAILED = 1, STATUS_USAGE = 2 };

extern const mari_embedded_file studio_styles[];

typedef struct arguments {
    gboolean logs, version;
    float size[2]; /* 0 to suit the screen */
    GStrv paths;
} arguments;

static bool read_arguments(arguments *given, int argc, char **argv)
{
    g_autofree char *size = NULL;
    const GOptionEntry entries[] = {
        {"size", 0, 0, G_OPTION_ARG_STRING, &size, "Set the size of the window, in pixels", "WxH"},
        {"log", 0, 0, G_OPTION_ARG_NONE, &given->logs, "Print a line for each action", NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &given->version, "Print the version", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->paths, NULL,
         "[AVATAR] [MOTION...] [RECIPE.json]"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context,
                                 "Put motions on an avatar, see the result, and export it.");
    g_option_context_set_description(context, "Example:\n  marionette-studio girl.vrm Walking.fbx");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("marionette-studio: %s; --help lists the options\n", error->message);
        return false;
    }
    float *sides = given->size;
    if (size && (!mari_option_numbers(sides, 2, 'x', size) || MIN(sides[0], sides[1]) < 1.0f ||
                 MAX(sides[0], sides[1]) > 16384.0f)) {
        g_printerr("marionette-studio: --size %s: give a size such as 1280x800\n", size);
        return false;
    }
    return true;
}

static void load_style(void)
{
    g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", TRUE, NULL);
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_data(style, studio_styles[0].text, -1);
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void suit_screen(float *size)
{
    GdkRectangle screen = {.width = 1920, .height = 1080};
    g_autoptr(GdkMonitor) monitor =
        g_list_model_get_item(gdk_display_get_monitors(gdk_display_get_default()), 0);
    if (monitor) gdk_monitor_get_geometry(monitor, &screen);
    size[0] = mari_min(1440.0f, 0.94f * (float)screen.width);
    size[1] = mari_min(880.0f, 0.88f * (float)screen.height);
}

/* So that Ctrl+C, too, leaves no temporary folder behind. */
static gboolean hide_window(gpointer window)
{
    gtk_widget_hide(window);
    return G_SOURCE_CONTINUE;
}

static int run(arguments *given)
{
    if (!gtk_init_check()) {
        g_printerr("marionette-studio: no display was found; the 'marionette' command works "
                   "without one\n");
        return STATUS_FAILED;
    }
    studio s;
    mari_error error;
    if (!studio_begin(&s, given->logs, &error)) {
        g_printerr("marionette-studio: %s\n", error.message);
        return STATUS_FAILED;
    }
    load_style();
    if (given->size[0] == 0.0f) suit_screen(given->size);
    studio_build_window(&s, (int)given->size[0], (int)given->size[1]);
    studio_open(&s, (const char *const *)given->paths, MARI_ROLE_ANY);
    guint signals[] = {g_unix_signal_add(SIGINT, hide_window, s.window),
                       g_unix_signal_add(SIGTERM, hide_window, s.window)};
    gtk_window_present(s.window);
    while (gtk_widget_get_visible(GTK_WIDGET(s.window))) g_main_context_iteration(NULL, TRUE);
    for (int i = 0; i < MARI_COUNT_OF(signals); i++) g_source_remove(signals[i]);
    studio_end(&s);
    return 0;
}

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    g_set_application_name("Marionette Studio");
    arguments given = {0};
    int status = read_arguments(&given, argc, argv) ? 0 : STATUS_USAGE;
    if (status == 0 && given.version) {
        puts("marionette-studio " MARI_VERSION);
    } else if (status == 0) {
        status = run(&given);
    }
    g_strfreev(given.paths);
    return status;
}

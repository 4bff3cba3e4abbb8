/* Which joint of the selected clip's rig plays each humanoid bone. */
#include "studio.h"

#include "anim/humanoid.h"
#include "studio/sections.h"

typedef struct bone_map {
    studio *s;
    GtkWidget *box, *summary, *reset, *groups;
    GtkWidget *choosers[MARI_BONE_COUNT]; /* made when first shown, since they are slow to make */
    const mari_motion *motion;            /* whose joints they list */
} bone_map;

static void choose_joint(GtkDropDown *chooser, GParamSpec *property, studio *s)
{
    (void)property;
    guint selected = gtk_drop_down_get_selected(chooser);
    if (s->notifying || selected == GTK_INVALID_LIST_POSITION) return;
    mari_studio_map_bone(&s->model, (mari_bone)studio_index(chooser), (int)selected - 1);
}

static void show_bone(const bone_map *b, mari_bone bone, int joint, int automatic)
{
    GtkWidget *row = gtk_widget_get_parent(b->choosers[bone]);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(b->choosers[bone]), (guint)(joint + 1));
    studio_set_style(row, "changed", joint != automatic);
    studio_set_style(row, "missing", joint == MARI_NONE && mari_bone_is_required(bone));
}

static void update(studio *s, void *part, mari_studio_change changes)
{
    bone_map *b = part;
    const mari_preview_clip *clip = mari_studio_mapped_clip(&s->model);
    if (changes & MARI_CHANGED_FILES) b->motion = NULL;
    gtk_widget_set_visible(b->groups, clip != NULL);
    studio_mark_changed(b->box, b->reset,
                        clip && mari_recipe_get(&s->model.recipe, "bone-map", clip->name));
    if (!clip) gtk_label_set_text(GTK_LABEL(b->summary), "Add a motion to see its bones.");
    if (!clip || !clip->motion || !b->choosers[0]) return;

    if (b->motion != clip->motion) {
        b->motion = clip->motion;
        g_autoptr(GListModel) names = studio_joint_names(b->motion->skeleton, "None");
        for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
            gtk_drop_down_set_model(GTK_DROP_DOWN(b->choosers[bone]), names);
    }
    mari_humanoid map = mari_recipe_get_bone_map(&s->model.recipe, clip);
    int count = 0;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        show_bone(b, bone, map.joints[bone], mari_preview_clip_map(clip)->joints[bone]);
        count += map.joints[bone] != MARI_NONE;
    }
    g_autofree char *file = g_filename_display_basename(clip->path);
    g_autofree char *text =
        g_strdup_printf("%d bones in %s%s", count, file,
                        mari_humanoid_is_complete(&map)
                            ? ""
                            : ". The bones in red are required, and have no joint yet.");
    gtk_label_set_text(GTK_LABEL(b->summary), text);
}

static void add_group(bone_map *b, mari_bone_group group)
{
    static const char *const titles[MARI_GROUP_COUNT] = {"Body and head", "Arms", "Legs",
                                                         "Left fingers", "Right fingers"};
    GtkWidget *rows = studio_box(GTK_ORIENTATION_VERTICAL, 0, NULL);
    studio_add(b->groups, g_object_new(GTK_TYPE_EXPANDER, "label", titles[group], "child", rows,
                                       "expanded", group < MARI_GROUP_LEFT_FINGERS, NULL));
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (mari_bone_group_of(bone) != group) continue;
        const char *name = mari_bone_name(bone);
        if (group >= MARI_GROUP_LEFT_FINGERS)
            name += strlen(group == MARI_GROUP_LEFT_FINGERS ? "left" : "right");
        g_autofree char *words = studio_words(name);
        GtkWidget *row = studio_add(rows, studio_box(GTK_ORIENTATION_HORIZONTAL, 4, "setting"));
        gtk_widget_set_size_request(studio_add(row, studio_row_label(words, true)), 120, -1);
        b->choosers[bone] = studio_add(row, studio_name_chooser());
        studio_set_index(b->choosers[bone], (int)bone);
        g_signal_connect(b->choosers[bone], "notify::selected", G_CALLBACK(choose_joint), b->s);
    }
}

static void add_groups(bone_map *b)
{
    if (b->choosers[0]) return;
    for (mari_bone_group group = 0; group < MARI_GROUP_COUNT; group++) add_group(b, group);
    if (b->s->model.files) studio_notify(b->s, MARI_CHANGED_RECIPE);
}

GtkWidget *studio_bone_map(studio *s)
{
    bone_map *b = g_new0(bone_map, 1);
    b->s = s;
    GtkWidget *all = studio_box(GTK_ORIENTATION_VERTICAL, 0, NULL);
    b->box = studio_add(all, studio_box(GTK_ORIENTATION_HORIZONTAL, 2, "setting"));
    b->summary = studio_add(b->box, studio_paragraph("", "quiet"));
    gtk_widget_set_hexpand(b->summary, TRUE);
    b->reset = studio_add(b->box, studio_reset_button());
    g_signal_connect_swapped(b->reset, "clicked", G_CALLBACK(mari_studio_reset_bone_map),
                             &s->model);
    b->groups = studio_add(all, studio_box(GTK_ORIENTATION_VERTICAL, 0, NULL));
    g_signal_connect_swapped(all, "map", G_CALLBACK(add_groups), b);
    studio_watch(s, MARI_CHANGED_FILES | MARI_CHANGED_RECIPE, update, b);
    return all;
}

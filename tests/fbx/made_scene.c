#include "made_scene.h"

int made_object(made_scene *scene, int parent, const char *class_name, const char *name,
                const char *type, const char *properties)
{
    int id = ++scene->last_id;
    mari_buffer_format(&scene->objects, "%s: %d, \"%s::%s\", \"%s\" {\nProperties70: {\n%s}\n}\n",
                       class_name, id, class_name, name, type, properties);
    mari_buffer_format(&scene->connections, "C: \"OO\",%d,%d\n", id, parent);
    return id;
}

int made_bone(made_scene *scene, int parent, const char *name, const char *properties)
{
    return made_object(scene, parent, "Model", name, "LimbNode", properties);
}

void made_layer(made_scene *scene, const char *properties)
{
    scene->layer = made_object(scene, scene->stack, "AnimationLayer", "", "", properties);
}

void made_stack(made_scene *scene, const char *name, const char *properties)
{
    scene->stack = made_object(scene, 0, "AnimationStack", name, "", properties);
    made_layer(scene, "");
}

static void put_array(mari_buffer *out, const char *name, const double *numbers, int count,
                      double factor, int decimals)
{
    mari_buffer_format(out, "%s: *%d { a: ", name, count);
    for (int i = 0; i < count; i++) {
        if (i) mari_buffer_text(out, ",");
        mari_buffer_fixed(out, numbers[i] * factor, decimals);
    }
    mari_buffer_text(out, " }\n");
}

int made_curve_node(made_scene *scene, int target, const char *property)
{
    if (!scene->stack) made_stack(scene, "take", "");
    int node = made_object(scene, scene->layer, "AnimationCurveNode", "", "", "");
    mari_buffer_format(&scene->connections, "C: \"OP\",%d,%d, \"%s\"\n", node, target, property);
    return node;
}

void made_keys(made_scene *scene, int node, const char *part, made_curve curve)
{
    int id = ++scene->last_id;
    mari_buffer *out = &scene->objects;
    mari_buffer_format(out, "AnimationCurve: %d, \"AnimCurve::\", \"\" {\n", id);
    put_array(out, "KeyTime", curve.seconds, curve.key_count, 46186158000.0, 0);
    put_array(out, "KeyValueFloat", curve.values, curve.key_count, 1.0, 3);
    mari_buffer_format(out,
                       "KeyAttrFlags: *1 { a: %u }\nKeyAttrDataFloat: *4 { a: %s }\n"
                       "KeyAttrRefCount: *1 { a: %d }\n%s}\n",
                       curve.flags ? curve.flags : 4, curve.data ? curve.data : "0,0,0,0",
                       curve.key_count, curve.extra ? curve.extra : "");
    mari_buffer_format(&scene->connections, "C: \"OP\",%d,%d, \"%s\"\n", id, node, part);
}

void made_animation(made_scene *scene, int target, const char *property, const char *part,
                    made_curve curve)
{
    made_keys(scene, made_curve_node(scene, target, property), part, curve);
}

mari_bytes made_file(made_scene *scene)
{
    mari_buffer_release(&scene->file);
    mari_buffer_format(
        &scene->file,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\n%s}\n}\nObjects: {\n%s}\nConnections: {\n%s}",
        scene->settings ? scene->settings : "", (const char *)scene->objects.data,
        (const char *)scene->connections.data);
    return mari_buffer_bytes(&scene->file);
}

void made_release(made_scene *scene)
{
    mari_buffer_release(&scene->objects);
    mari_buffer_release(&scene->connections);
    mari_buffer_release(&scene->file);
    *scene = (made_scene){0};
}

mari_motion *made_motion(made_scene *scene, test_warnings *warnings)
{
    assert_true(mari_fbx_recognise(made_file(scene)));
    mari_motion *motion = test_read_motion(mari_motion_from_fbx, made_file(scene), warnings);
    made_release(scene);
    return motion;
}

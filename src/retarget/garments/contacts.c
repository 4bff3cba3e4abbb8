/* Where hair and clothes meet the body, the hands and the floor. */
#include "anim/humanoid.h"
#include "retarget/garments/probes.h"

/* Skinning may spread a cluster of hair this much wider than it is at rest. */
static const float stretch = 1.3f;

/* In a leg's radii: how far it can have come through a skirt and still be put back. */
static const float deepest_leg = 3.0f;

/* Cloth faces a leg when this much of its unit normal is across the leg. */
static const float faces_from = 0.5f, faces_fully = 0.8f;

/* In the spacings of a skirt's probes. A ball is looked for this far from the cloth, and it is past
 * the hem when it is this far to the side of every probe. */
static const float deepest_ball = 3.0f, on_cloth_within = 0.9f, off_cloth_beyond = 1.6f;

/* Likewise: a probe stands for the cloth within this of it. */
static const float covers = 0.7f;

/* Metres on a person of ordinary size, between a hand and the cloth that it presses. */
static const float hand_gap = 0.002f;

/* Likewise: what is allowed for the error of a guessed gap. */
static const float guess_error = 0.002f;

/* Likewise: cloth that is this far into a leg is deep in it. */
static const float deep_in_leg = 0.03f;

/* Likewise: how far a chain's root is carried into the trunk as it stops meeting the trunk. */
static const float buried_from = 0.01f, buried_fully = 0.04f;

/* A probe is buried with such chains when they have this share of its weight. */
static const float buried_weight = 0.15f;

enum { most_in_cluster = 128, clusters_a_look = 6, most_near = 512, lanes = 4, mask_bits = 32 };

typedef struct search {
    mari_garment_pose *pose;
    float band;
    int first, count; /* of one cluster's probes */
    const mari_vec3 *points;
} search;

static void add_contact(mari_garment_pose *pose, mari_garment_contact contact)
{
    if (pose->contact_count < pose->contact_capacity)
        pose->contacts[pose->contact_count++] = contact;
}

static void add_hull_contact(const search *s, int probe, int hull, float gap, mari_vec3 out,
                             float sureness)
{
    const mari_garments *garments = s->pose->garments;
    float kept = garments->probes[probe].gaps[hull] + s->pose->spare;
    if (!(gap < kept + s->band)) return;
    bool is_leg = probe < garments->skirt_probe_count &&
                  mari_bone_region_of(garments->hulls.of[hull].bone) == MARI_REGION_LEG;
    add_contact(s->pose, (mari_garment_contact){
                             probe, is_leg ? MARI_OBSTACLE_LEG : MARI_OBSTACLE_BODY,
                             mari_mat34_vector_transposed(s->pose->hull_from_model[hull], out),
                             kept - gap, mari_min(kept, 0.0f) - gap, sureness});
}

/* The way out of a leg along `way`, which is a unit vector across it. The point may be in the leg,
 * or beyond it. False when that way misses the leg. */
static bool meet_along(const search *s, int probe, int index, mari_vec3 point, mari_vec3 way,
                       float sureness)
{
    const mari_hull *hull = &s->pose->garments->hulls.of[index];
    float radius = mari_hull_radius(hull, point.y, way), ahead = mari_vec3_dot(point, way);
    float aside = (point.x * way.z - point.z * way.x) / radius;
    if (fabsf(aside) >= 1.0f || ahead < -deepest_leg * radius) return false;
    float chord_sq = 1.0f - aside * aside;
    add_hull_contact(s, probe, index, ahead - radius * sqrtf(chord_sq), way, chord_sq * sureness);
    return true;
}

/* A leg belongs on the inner side of its skirt. Where its middle has come through to the outer
 * side, the nearest way out is the wrong one: the cloth goes back along its own normal. */
static bool meet_from_behind(const search *s, int probe, int index, mari_vec3 point)
{
    if (point.y < 0.0f || point.y > s->pose->garments->hulls.of[index].length) return false;
    mari_vec3 way = mari_mat34_vector(s->pose->hull_from_model[index], s->pose->normals[probe]);
    way.y = 0.0f;
    if (mari_vec3_dot(point, way) >= 0.0f) return false;
    float across = mari_vec3_length(way);
    return across > faces_from &&
           meet_along(s, probe, index, point, mari_vec3_scale(way, 1.0f / across),
                      mari_smoothstep(faces_from, faces_fully, across));
}

/* Cloth that is deep in a leg leaves it by the side on which it hangs at rest. */
static bool meet_from_within(const search *s, int probe, int index, mari_vec3 point, float depth,
                             mari_vec3 out)
{
    const mari_garments *garments = s->pose->garments;
    const mari_mat34 *frame = &garments->hulls.of[index].rest_from_hull;
    float share = mari_smoothstep(0.0f, deep_in_leg * garments->hulls.size, depth);
    if (share == 0.0f || point.y < 0.0f || point.y > garments->hulls.of[index].length) return false;
    mari_vec3 own = mari_mat34_vector_transposed(
        *frame, mari_vec3_sub(garments->probes[probe].at, mari_mat34_translation(*frame)));
    own.y = out.y = 0.0f;
    mari_vec3 way = mari_vec3_lerp(out, mari_vec3_normalize(own, out), share);
    return meet_along(s, probe, index, point, mari_vec3_normalize(way, MARI_AXIS_Z), 1.0f);
}

/* A thigh, or a shin whose knee is well under the skirt. */
static bool is_covered(const mari_garments *garments, const mari_hull *hull)
{
    mari_bone left = mari_bone_on_left(hull->bone);
    return left == MARI_BONE_LEFT_UPPER_LEG ||
           (left == MARI_BONE_LEFT_LOWER_LEG &&
            garments->hem < mari_mat34_translation(hull->rest_from_hull).y - 0.25f * hull->length);
}

/* A raised thigh carries the roots of the chains on it into the belly. Their cloth has to come out
 * through the belly, unseen, and pushing it off would throw it over the shoulders. */
static void find_burials(mari_garment_pose *pose)
{
    const mari_garments *garments = pose->garments;
    const mari_mat34 *hips = &pose->skin[garments->hips_slot];
    for (int i = 0; i < garments->bone_count; i++) {
        const mari_garment_bone *bone = &garments->bones[i];
        if (bone->parent < garments->bone_count) {
            pose->burials[i] = pose->burials[bone->parent];
        } else if (bone->is_skirt) {
            mari_vec3 out =
                mari_vec3_reject(mari_vec3_sub(bone->head, garments->hips), MARI_AXIS_Y);
            mari_vec3 sunk =
                mari_vec3_sub(mari_mat34_point(*hips, bone->head), mari_garment_pose_head(pose, i));
            float depth = mari_vec3_dot(
                sunk, mari_mat34_vector(*hips, mari_vec3_normalize(out, MARI_AXIS_Z)));
            pose->burials[i] =
                mari_smoothstep(buried_from, buried_fully, depth / garments->hulls.size);
        }
    }
}

float mari_garment_pose_burial(const mari_garment_pose *pose, const mari_probe *probe)
{
    float buried = 0.0f;
    for (int k = 0; k < probe->slot_count; k++) {
        if (probe->slots[k] < pose->garments->bone_count)
            buried += probe->weights[k] * pose->burials[probe->slots[k]];
    }
    return mari_smoothstep(0.0f, buried_weight, buried);
}

static float distance_sq_from_line(const mari_hull *hull, mari_vec3 point)
{
    point.y -= mari_clamp(point.y, 0.0f, hull->length);
    return mari_vec3_dot(point, point);
}

/* Of up to 32 probes from `first` on, those that may be `within` their gap of a hull. Tests go into
 * masks, since the processor could not predict a branch on them. */
static uint32_t probes_near(const search *s, int first, int index, float within)
{
    const mari_hull *hull = &s->pose->garments->hulls.of[index];
    const mari_probe *probes = s->pose->garments->probes + s->first + first;
    mari_vec3 points[mask_bits];
    uint32_t in_reach = 0, near = 0;
    for (int i = 0; i < mari_min_int(s->count - first, mask_bits); i++) {
        mari_vec3 point = points[i] =
            mari_mat34_point(s->pose->hull_from_model[index], s->points[first + i]);
        float reach = hull->reach + probes[i].gaps[index] + within;
        in_reach |= (uint32_t)(distance_sq_from_line(hull, point) < reach * reach) << i;
    }
    for (; in_reach; in_reach &= in_reach - 1) {
        int i = __builtin_ctz(in_reach);
        near |= (uint32_t)(mari_hull_guess_gap(hull, points[i]) < probes[i].gaps[index] + within)
                << i;
    }
    return near;
}

static void meet_hull(const search *s, int index, bool is_inside_skirt)
{
    const mari_garments *garments = s->pose->garments;
    const mari_hull *hull = &garments->hulls.of[index];
    float within = s->band + s->pose->spare + guess_error * garments->hulls.size;
    bool is_leg = s->first < garments->skirt_probe_count && is_covered(garments, hull);
    bool may_be_buried = s->first < garments->skirt_probe_count &&
                         mari_bone_region_of(hull->bone) == MARI_REGION_TRUNK;
    uint32_t near = 0;
    for (int i = 0; i < s->count; i++, near >>= 1) {
        if (i % mask_bits == 0) near = probes_near(s, i, index, within);
        if (!(near & 1) && !is_inside_skirt) continue;
        int probe = s->first + i;
        mari_vec3 point = mari_mat34_point(s->pose->hull_from_model[index], s->points[i]), out;
        float kept = garments->probes[probe].gaps[index];
        if (is_inside_skirt && kept > 0.0f && meet_from_behind(s, probe, index, point)) continue;
        if (!(near & 1)) continue;
        float gap = mari_hull_gap(&out, hull, point, INFINITY);
        if (!(gap < kept + within)) continue;
        if (is_leg && kept > 0.0f && meet_from_within(s, probe, index, point, -gap, out)) continue;
        float sureness = may_be_buried
                             ? 1.0f - mari_garment_pose_burial(s->pose, &garments->probes[probe])
                             : 1.0f;
        if (sureness > 0.0f) add_hull_contact(s, probe, index, gap, out, sureness);
    }
}

static void meet_floor(const search *s)
{
    for (int i = 0; i < s->count; i++) {
        float lack = s->pose->garments->probes[s->first + i].floor_gap - s->points[i].y;
        if (lack <= -s->band) continue;
        add_contact(s->pose, (mari_garment_contact){s->first + i, MARI_OBSTACLE_FLOOR, MARI_AXIS_Y,
                                                    lack, -s->points[i].y, 1.0f});
    }
}

/* Whether the outer side of some of a cluster may be towards a leg. */
static bool faces_leg(const mari_garment_pose *pose, const mari_probe_cluster *cluster, int hull,
                      mari_vec3 centre)
{
    mari_vec3 normal =
        mari_mat34_vector(pose->hull_from_model[hull], pose->normals[cluster->first]);
    return centre.x * normal.x + centre.z * normal.z < 0.5f * cluster->radius;
}

static void search_skirt(mari_garment_pose *pose, int meeting, float band)
{
    const mari_garments *garments = pose->garments;
    for (int i = 0; i < garments->skirt_probe_count; i++) {
        const mari_probe *probe = &garments->probes[i];
        mari_vec3 normal = MARI_VEC3_ZERO;
        for (int k = 0; k < probe->slot_count; k++) {
            normal = mari_vec3_add_scaled(
                normal, mari_mat34_vector(pose->skin[probe->slots[k]], probe->normal),
                probe->weights[k]);
        }
        pose->points[i] = mari_probe_at(probe, pose->skin);
        pose->normals[i] = mari_vec3_normalize(normal, MARI_AXIS_Y);
    }
    for (int c = 0; c < garments->skirt_cluster_count; c++) {
        const mari_probe_cluster *cluster = &garments->clusters[c];
        search s = {pose, band, cluster->first, cluster->count, pose->points + cluster->first};
        float radius_sq = 0.0f;
        for (int i = 1; i < s.count; i++) {
            mari_vec3 way = mari_vec3_sub(s.points[i], s.points[0]);
            radius_sq = mari_max(mari_vec3_dot(way, way), radius_sq);
        }
        float within =
            sqrtf(radius_sq) + band + pose->spare + mari_garments_usual_gap(garments, s.first);
        for (int h = 0; h < garments->hulls.count; h++) {
            const mari_hull *hull = &garments->hulls.of[h];
            mari_bone_region region = mari_bone_region_of(hull->bone);
            if (region != MARI_REGION_LEG && region != MARI_REGION_TRUNK) continue;
            bool covered = region == MARI_REGION_LEG && is_covered(garments, hull);
            float reach = within + (covered ? 2.0f : 1.0f) * hull->reach;
            mari_vec3 centre = mari_mat34_point(pose->hull_from_model[h], s.points[0]);
            if (!(distance_sq_from_line(hull, centre) < reach * reach)) continue;
            bool may_be_behind = covered && faces_leg(pose, cluster, h, centre);
            if (may_be_behind || mari_hull_guess_gap(hull, centre) < within)
                meet_hull(&s, h, may_be_behind);
        }
        if ((meeting & MARI_MEET_FLOOR) && s.points[0].y < within) meet_floor(&s);
    }
}

/* The hulls that a ball may touch, of those that `among` marks. */
static uint32_t hulls_near(const mari_garment_pose *pose, uint32_t among, mari_vec3 centre,
                           float radius)
{
    uint32_t near = 0;
    for (int h = 0; among >> h; h++) {
        if (!(among >> h & 1)) continue;
        const mari_hull *hull = &pose->garments->hulls.of[h];
        mari_vec3 point = mari_mat34_point(pose->hull_from_model[h], centre);
        float reach = radius + hull->reach;
        if (distance_sq_from_line(hull, point) < reach * reach &&
            mari_hull_guess_gap(hull, point) < radius) {
            near |= 1u << h;
        }
    }
    return near;
}

static float cluster_reach(const mari_garment_pose *pose, const mari_probe_cluster *cluster)
{
    return stretch * cluster->radius + pose->spare +
           mari_garments_usual_gap(pose->garments, cluster->first);
}

/* Its probes are skinned only when something is near. */
static void search_cluster(mari_garment_pose *pose, const mari_probe_cluster *cluster,
                           mari_vec3 centre, uint32_t among, int meeting)
{
    const mari_probe *probes = pose->garments->probes + cluster->first;
    mari_vec3 points[most_in_cluster];
    search s = {pose, 0.0f, cluster->first, mari_min_int(cluster->count, most_in_cluster), points};
    points[0] = centre;
    float within = cluster_reach(pose, cluster);
    uint32_t near = hulls_near(pose, among, centre, within);
    bool near_floor = (meeting & MARI_MEET_FLOOR) && points[0].y < within;
    if (!near && !near_floor) return;
    for (int i = 1; i < s.count; i++) points[i] = mari_probe_at(&probes[i], pose->skin);
    for (; near; near &= near - 1) meet_hull(&s, __builtin_ctz(near), false);
    if (near_floor) meet_floor(&s);
}

/* Clusters are in order of chain, so a few in a row lie together, and share a first look. */
static void search_hair(mari_garment_pose *pose, int meeting)
{
    const mari_garments *garments = pose->garments;
    for (int first = garments->skirt_cluster_count; first < garments->cluster_count;
         first += clusters_a_look) {
        const mari_probe_cluster *clusters = garments->clusters + first;
        int count = mari_min_int(garments->cluster_count - first, clusters_a_look);
        bool *had_contact = pose->had_contact + first;
        if ((meeting & MARI_MEET_ONLY_AGAIN) && !*had_contact) continue;
        int before = pose->contact_count;
        mari_vec3 centres[clusters_a_look], middle = MARI_VEC3_ZERO;
        for (int i = 0; i < count; i++) {
            centres[i] = mari_probe_at(&garments->probes[clusters[i].first], pose->skin);
            middle = mari_vec3_add_scaled(middle, centres[i], 1.0f / (float)count);
        }
        float radius = 0.0f;
        for (int i = 0; i < count; i++) {
            radius = mari_max(
                mari_vec3_distance(centres[i], middle) + cluster_reach(pose, &clusters[i]), radius);
        }
        uint32_t near = hulls_near(pose, (1u << garments->hulls.count) - 1, middle, radius);
        for (int i = 0; i < count; i++)
            search_cluster(pose, &clusters[i], centres[i], near, meeting);
        if (!(meeting & MARI_MEET_ONLY_AGAIN)) *had_contact = pose->contact_count > before;
    }
}

bool mari_garment_contact_is_hidden(const mari_garment_pose *pose,
                                    const mari_garment_contact *contact)
{
    const mari_garments *garments = pose->garments;
    mari_vec3 skin =
        mari_vec3_add_scaled(pose->points[contact->probe], contact->out, contact->depth);
    for (int h = 0; h < garments->hulls.count; h++) {
        const mari_hull *hull = &garments->hulls.of[h];
        mari_vec3 out, point = mari_mat34_point(pose->hull_from_model[h], skin);
        if (mari_bone_region_of(hull->bone) == MARI_REGION_TRUNK &&
            mari_hull_gap(&out, hull, point, 0.0f) < 0.0f) {
            return true;
        }
    }
    float spacing = garments->skirt_spacing;
    for (int i = 0; i < garments->skirt_probe_count; i++) {
        mari_vec3 way = mari_vec3_sub(pose->points[i], skin);
        float above = mari_vec3_dot(way, contact->out);
        if (above > 0.0f && above < deepest_ball * spacing &&
            mari_vec3_dot(way, way) - above * above < covers * covers * spacing * spacing) {
            return true;
        }
    }
    return false;
}

/* Some probes of a skirt, padded to a whole number of lanes. */
typedef struct near_probes {
    int count;
    int probes[most_near];
    float x[most_near + lanes], y[most_near + lanes], z[most_near + lanes];
} near_probes;

/* Those that are within `reach` of the box round the balls. */
static void gather_near(near_probes *near, const mari_garments *garments, int side,
                        const mari_vec3 *centres, const mari_vec3 *points, float reach)
{
    mari_box box = mari_box_around(centres, garments->ball_counts[side]);
    int count = 0;
    for (int i = 0; i < garments->skirt_probe_count && count < most_near; i++) {
        mari_vec3 way =
            mari_vec3_sub(points[i], mari_vec3_min(mari_vec3_max(points[i], box.low), box.high));
        if (mari_vec3_dot(way, way) < reach * reach) near->probes[count++] = i;
    }
    for (int i = 0; i < count; i++) {
        mari_vec3 point = points[near->probes[i]];
        near->x[i] = point.x, near->y[i] = point.y, near->z[i] = point.z;
    }
    for (int i = count; i < count + lanes; i++) near->x[i] = near->y[i] = near->z[i] = INFINITY;
    near->count = count;
}

/* MARI_NONE when no probe is nearer than the root of `least_sq`, which it updates. Several searches
 * run side by side, so that the compiler may use lanes. */
static int nearest_probe(float *least_sq, const near_probes *near, mari_vec3 point)
{
    float least[lanes];
    int places[lanes], nearest = MARI_NONE;
    for (int k = 0; k < lanes; k++) least[k] = *least_sq, places[k] = 0;
    for (int i = 0; i < near->count; i += lanes) {
        for (int k = 0; k < lanes; k++) {
            float x = near->x[i + k] - point.x, y = near->y[i + k] - point.y,
                  z = near->z[i + k] - point.z;
            float distance_sq = x * x + y * y + z * z;
            int nearer = -(distance_sq < least[k]);
            places[k] = (i & nearer) | (places[k] & ~nearer);
            least[k] = mari_min(distance_sq, least[k]);
        }
    }
    for (int k = 0; k < lanes; k++) {
        if (!(least[k] < *least_sq)) continue;
        *least_sq = least[k];
        nearest = near->probes[places[k] + k];
    }
    return nearest;
}

void mari_garments_touch_skirt(mari_skirt_touch *touches, const mari_garments *garments, int side,
                               const mari_vec3 *centres, const mari_vec3 *points,
                               const mari_vec3 *normals, float band)
{
    float spacing = garments->skirt_spacing, reach = deepest_ball * spacing;
    near_probes near;
    gather_near(&near, garments, side, centres, points, reach);
    for (int b = 0; b < garments->ball_counts[side]; b++) {
        float least = reach * reach;
        int nearest = nearest_probe(&least, &near, centres[b]);
        touches[b] = (mari_skirt_touch){MARI_NONE, 0.0f, 0.0f};
        if (nearest == MARI_NONE) continue;
        float height = mari_vec3_dot(mari_vec3_sub(centres[b], points[nearest]), normals[nearest]);
        /* The deeper the ball, the more an error in the normal looks like a step aside. */
        float aside =
            sqrtf(mari_max(least - height * height, 0.0f)) + 0.5f * mari_min(height, 0.0f);
        float depth = garments->balls[side][b].radius - height;
        float sureness = mari_smoothstep(off_cloth_beyond, on_cloth_within, aside / spacing);
        if (depth > -band && sureness > 0.0f)
            touches[b] = (mari_skirt_touch){nearest, depth, sureness};
    }
}

static void meet_hand(mari_garment_pose *pose, int side, float band)
{
    const mari_garments *garments = pose->garments;
    mari_vec3 centres[MARI_MOST_ARM_BALLS] = {{0.0f, 0.0f, 0.0f}};
    mari_skirt_touch touches[MARI_MOST_ARM_BALLS] = {{0}};
    float widest = 0.0f;
    for (int b = 0; b < garments->ball_counts[side]; b++) {
        const mari_arm_ball *ball = &garments->balls[side][b];
        centres[b] = mari_mat34_point(pose->skin[ball->slot], ball->at);
        widest = mari_max(ball->sleeve, widest);
    }
    mari_garments_touch_skirt(touches, garments, side, centres, pose->points, pose->normals,
                              band + widest);
    int first = pose->contact_count;
    for (const mari_skirt_touch *touch = touches; touch < touches + garments->ball_counts[side];
         touch++) {
        if (touch->probe == MARI_NONE || touch->depth <= -band) continue;
        mari_garment_contact contact = {touch->probe,
                                        MARI_OBSTACLE_HAND,
                                        mari_vec3_negate(pose->normals[touch->probe]),
                                        touch->depth + hand_gap * garments->hulls.size,
                                        touch->depth,
                                        touch->sureness};
        int same = first;
        while (same < pose->contact_count && pose->contacts[same].probe != touch->probe) same++;
        if (same == pose->contact_count) {
            add_contact(pose, contact);
        } else if (contact.lack > pose->contacts[same].lack) {
            pose->contacts[same] = contact;
        }
    }
    for (int b = 0; b < garments->ball_counts[side]; b++) {
        float sleeve = garments->balls[side][b].sleeve, depth = touches[b].depth + sleeve;
        int probe = touches[b].probe;
        if (probe == MARI_NONE || sleeve == 0.0f || depth <= -band) continue;
        add_contact(pose, (mari_garment_contact){probe, MARI_OBSTACLE_SLEEVE,
                                                 mari_vec3_negate(pose->normals[probe]), depth,
                                                 depth, touches[b].sureness});
    }
}

void mari_garments_find_contacts(mari_garment_pose *pose, int meeting, float band)
{
    const mari_garments *garments = pose->garments;
    pose->contact_count = 0;
    find_burials(pose);
    search_skirt(pose, meeting, band);
    if ((meeting & MARI_MEET_HANDS) && garments->skirt_probe_count > 0) {
        for (int side = 0; side < 2; side++) meet_hand(pose, side, band);
    }
    if (meeting & MARI_MEET_HAIR) search_hair(pose, meeting);
}

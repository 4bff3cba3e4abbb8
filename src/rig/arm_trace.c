/* An arm in the silhouette. It is followed inwards from its tip until it meets the trunk. */
#include "math/statistics.h"
#include "rig/finder.h"

/* Shares of the height: how low a hand may hang, and how far an arm stands out at least. */
static const float lowest_tip = 0.1f, least_arm = 0.07f;

/* Rows a column: from 70 degrees down to 35 degrees up. */
static const float least_slope = -2.75f, most_slope = 0.7f;

float mari_arm_middle(const mari_arm_trace *arm, int column)
{
    return 0.5f * (float)(arm->low[column] + arm->high[column] + 1);
}

mari_vec2 mari_arm_line(const mari_arm_trace *arm, int from, int to)
{
    float values[MARI_SILHOUETTE_MOST];
    int count = to - from + 1, half = count / 2;
    for (int i = 0; i < half; i++)
        values[i] =
            (mari_arm_middle(arm, from + i + half) - mari_arm_middle(arm, from + i)) / (float)half;
    float slope = half ? mari_median(values, half) : 0.0f;
    for (int i = 0; i < count; i++)
        values[i] = mari_arm_middle(arm, from + i) - slope * (float)(from + i);
    return (mari_vec2){mari_median(values, count), slope};
}

static float thickness(const mari_arm_trace *arm, int from, int to)
{
    float values[MARI_SILHOUETTE_MOST];
    for (int i = from; i <= to; i++) values[i - from] = (float)(arm->high[i] - arm->low[i] + 1);
    return mari_median(values, to - from + 1);
}

static bool reaches_midline(const mari_silhouette *view, int side, int column, int row)
{
    while (column >= 0 && mari_silhouette_has(view, side, column, row)) column--;
    return column < 0;
}

/* Takes all that touches the column before. With nothing there it steps over a joint's gap. */
static bool follow(mari_arm_trace *arm, const mari_silhouette *view, int side, int column)
{
    int low = arm->low[column + 1] - 1, high = arm->high[column + 1] + 1;
    while (low <= high && !mari_silhouette_has(view, side, column, low)) low++;
    while (low <= high && !mari_silhouette_has(view, side, column, high)) high--;
    bool found = low <= high;
    while (found && mari_silhouette_has(view, side, column, low - 1)) low--;
    while (found && mari_silhouette_has(view, side, column, high + 1)) high++;
    arm->low[column] = found ? low : arm->low[column + 1];
    arm->high[column] = found ? high : arm->high[column + 1];
    return found;
}

/* The trunk begins where the outline drops well below the arm and is solid to the midline. Hair or
 * a head above the arm is cut off. */
static bool meets_trunk(mari_arm_trace *arm, const mari_silhouette *view, int side, int column)
{
    int length = arm->tip - column, last = column + mari_max_int(1, length * 2 / 3);
    float thick = thickness(arm, column + 1, last);
    mari_vec2 line = mari_arm_line(arm, column + 1, last);
    float axis = line.x + line.y * (float)column, room = mari_max(thick, 0.03f * (float)view->rows);
    int under = (int)(axis - 1.1f * room);
    for (int row = under; row >= arm->low[column] && (float)(under - row) <= room; row--) {
        if (reaches_midline(view, side, column, row)) return true;
    }
    if ((float)length > least_arm * (float)view->rows &&
        (float)arm->high[column] > axis + 1.5f * room)
        arm->high[column] = mari_max_int(arm->low[column], (int)(axis + 0.5f * thick));
    return false;
}

/* Returns how much it looks like an arm, or 0. */
static float trace_from(mari_arm_trace *arm, const mari_silhouette *view, int side, int tip,
                        int row)
{
    arm->tip = tip;
    arm->low[tip] = arm->high[tip] = row;
    int column = tip - 1, empty = 0;
    for (int gap = 0; column >= 0; column--) {
        gap = follow(arm, view, side, column) ? 0 : gap + 1;
        if (gap > view->rows / 12) return 0.0f;
        empty += gap > 0;
        if (meets_trunk(arm, view, side, column)) break;
    }
    arm->armpit = column + 1;
    float length = (float)(tip - column), rows = (float)view->rows;
    if (length < least_arm * rows) return 0.0f;
    if (column < 0)
        arm->armpit = (int)(MARI_USUAL_SHOULDER * (float)tip); /* a trunk of loose parts */
    mari_vec2 line = mari_arm_line(arm, arm->armpit, tip);
    arm->slope = line.y;
    float root = (line.x + line.y * (float)arm->armpit) / rows,
          slender = length * (1.0f + line.y * line.y) / thickness(arm, arm->armpit, tip);
    if (line.y < least_slope || line.y > most_slope || slender < 1.3f || root < 0.25f ||
        root > 0.92f)
        return 0.0f;
    float solid = 1.0f - (float)empty / length; /* a curl of hair reaches the trunk only by air */
    return (float)tip * mari_min(slender, 4.0f) * solid * (column < 0 ? 0.5f : 1.0f);
}

/* Long hair, capes and wings fill the armpits from behind, so what is further back than both the
 * hand and the heels is left out. */
static mari_silhouette without_backdrop(const mari_silhouette *view, int side, int tip, int row)
{
    mari_silhouette near = *view;
    float heel = mari_silhouette_heel(view, side);
    near.behind = mari_min(mari_silhouette_depths(view, side, tip, row).x -
                               0.03f * view->cell * (float)view->rows,
                           heel);
    return near;
}

bool mari_rig_trace_arm(mari_arm_trace *arm, const mari_silhouette *view, int side)
{
    int reach[MARI_SILHOUETTE_MOST], near = view->rows / 16 + 1;
    for (int row = 0; row < view->rows; row++) {
        reach[row] = view->size - 1;
        while (reach[row] > 0 && !mari_silhouette_has(view, side, reach[row], row)) reach[row]--;
    }
    float most = 0.0f;
    for (int row = (int)(lowest_tip * (float)view->rows); row < view->rows; row++) {
        bool peak = reach[row] > 1;
        for (int i = mari_max_int(row - near, 0); peak && i < view->rows && i <= row + near; i++)
            peak = i < row ? reach[i] < reach[row] : reach[i] <= reach[row];
        if (!peak) continue;
        mari_arm_trace trial;
        mari_silhouette bare = without_backdrop(view, side, reach[row], row);
        float score = trace_from(&trial, &bare, side, reach[row], row);
        if (score <= 0.0f) score = trace_from(&trial, view, side, reach[row], row);
        if (score <= most) continue;
        most = score;
        *arm = trial;
    }
    return most > 0.0f;
}

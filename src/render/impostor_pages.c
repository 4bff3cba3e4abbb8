/* Which strips of cells have pages. A strip keeps its pages until another needs them. */
#include "base/sort.h"
#include "render/impostors.h"

/* Drawing a page costs about as much as drawing a hundred far meshes once. This many users earn
 * that back within a quarter of a second. */
static const float least_users_a_page = 8.0f;

/* Counts for a strip that has its pages, so that two of equal demand do not take turns. */
static const float incumbency = 2.0f;

static int pages_of(const mari_impostors *impostors, int strip)
{
    return impostors->timings[strip / MARI_VIEW_COUNT].page_count;
}

static int most_worth_first(const void *left, const void *right)
{
    const mari_strip_demand *a = left, *b = right;
    return (a->worth < b->worth) - (a->worth > b->worth);
}

/* Sorts the demands, and leaves `users` only on those that should have pages. Gives their pages. */
static int choose_strips(mari_impostors *impostors, const mari_bake *bake)
{
    for (int i = 0; i < impostors->demand_count; i++) {
        mari_strip_demand *demand = &impostors->demands[i];
        const mari_strip *strip = &impostors->strips[demand->strip];
        float users = (float)strip->users;
        bool has_pages = strip->first_page != MARI_NONE;
        demand->worth = 0.0f;
        if (!has_pages && users < least_users_a_page) continue; /* without measuring its clip */
        int clip = demand->strip / MARI_VIEW_COUNT;
        users /= (float)mari_impostors_timing(impostors, bake, clip)->page_count;
        if (has_pages || users >= least_users_a_page)
            demand->worth = has_pages ? incumbency * users : users;
    }
    mari_sort(impostors->demands, (size_t)impostors->demand_count, sizeof *impostors->demands,
              most_worth_first);
    int total = 0;
    for (int i = 0; i < impostors->demand_count; i++) {
        int strip = impostors->demands[i].strip, pages = pages_of(impostors, strip);
        if (impostors->demands[i].worth > 0.0f && total + pages <= MARI_MOST_PAGES)
            total += pages;
        else
            impostors->strips[strip].users = 0;
    }
    return total;
}

static void evict(mari_impostors *impostors, int page)
{
    int strip = impostors->owners[page];
    if (strip == MARI_NONE) return;
    for (int i = 0; i < pages_of(impostors, strip); i++)
        impostors->owners[impostors->strips[strip].first_page + i] = MARI_NONE;
    impostors->strips[strip].first_page = MARI_NONE;
}

/* OpenGL ES 3.0 cannot enlarge a texture, so every strip is drawn again. */
static void grow(mari_impostors *impostors, int least)
{
    int count = mari_max_int(least + least / 4, 2 * impostors->page_count);
    for (int page = 0; page < impostors->page_count; page++) evict(impostors, page);
    impostors->page_count = mari_min_int(count, MARI_MOST_PAGES);
    for (int page = 0; page < impostors->page_count; page++) impostors->owners[page] = MARI_NONE;
}

/* The first of `count` pages in a row that are free, or with `evicts` that nobody is using. */
static int find_room(const mari_impostors *impostors, int count, bool evicts)
{
    for (int page = 0, run = 0; page < impostors->page_count; page++) {
        int owner = impostors->owners[page];
        bool open = owner == MARI_NONE || (evicts && impostors->strips[owner].users == 0);
        run = open ? run + 1 : 0;
        if (run == count) return page + 1 - count;
    }
    return MARI_NONE;
}

static void place(mari_impostors *impostors, int strip)
{
    int count = pages_of(impostors, strip), first = find_room(impostors, count, false);
    if (first == MARI_NONE) first = find_room(impostors, count, true);
    if (first == MARI_NONE) return;
    for (int page = first; page < first + count; page++) evict(impostors, page);
    for (int page = first; page < first + count; page++) {
        impostors->owners[page] = strip;
        impostors->drawn[page] = false;
    }
    impostors->strips[strip].first_page = first;
}

void mari_impostors_assign_pages(mari_impostors *impostors, const mari_bake *bake)
{
    int wanted = choose_strips(impostors, bake);
    if (wanted > impostors->page_count) grow(impostors, wanted);
    for (int i = 0; i < impostors->demand_count; i++) {
        const mari_strip *strip = &impostors->strips[impostors->demands[i].strip];
        if (strip->users > 0 && strip->first_page == MARI_NONE)
            place(impostors, impostors->demands[i].strip);
    }
    for (int i = 0; i < impostors->demand_count; i++)
        impostors->strips[impostors->demands[i].strip].users = 0;
    impostors->demand_count = 0;
}

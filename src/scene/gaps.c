// One round of Borůvka's algorithm over a BVH of the nodes. Each branch of it knows when it holds one piece alone, so
// that a search never looks into its own piece.
#include "gaps.h"

#include "allocate.h"
#include "swc_types.h"
#include "tree.h"

#define MIXED (NO_INDEX - 1)

typedef struct {
    uint32_t nodes;
    bool has_soma;
    uint32_t gap; // its place in the list
} Piece;

typedef struct {
    const Scene *scene;
    const uint32_t *roots; // by node; a piece goes by its root
    uint32_t *members;     // the nodes that take part, which are the tree's items
    uint32_t member_count;
    Piece *pieces; // by root
    Tree tree;
    uint32_t *piece_of_branch; // or MIXED
} Search;

static bool takes_part(const Scene *scene, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    if (!held->alive || scene_is_folded(scene, node))
        return false;
    const SceneGroup *group = &scene->groups[held->data.group];
    for (uint32_t s = held->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        group = &scene->groups[scene->segments[s].style.group];
        if (!group->cut && !group->hidden)
            break;
    }
    return !group->cut && !group->hidden;
}

static bool leads(Piece piece, Piece other)
{
    return piece.has_soma != other.has_soma ? piece.has_soma : piece.nodes > other.nodes;
}

// Returns the number of pieces.
static size_t gather(Search *search, uint32_t *main_root)
{
    const Scene *scene = search->scene;
    size_t count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!takes_part(scene, node))
            continue;
        search->members[search->member_count++] = node;
        Piece *piece = &search->pieces[search->roots[node]];
        count += piece->nodes++ == 0;
        piece->has_soma |= swc_is_soma(&scene->nodes[node].data);
        if (*main_root == NO_INDEX || leads(*piece, search->pieces[*main_root]))
            *main_root = search->roots[node];
    }
    return count;
}

static Box box_of_member(const void *context, uint32_t item)
{
    const Search *search = context;
    return box_of_sphere(search->scene->nodes[search->members[item]].data.position, 0);
}

static uint32_t label_branch(Search *search, uint32_t branch)
{
    const TreeNode *node = &search->tree.nodes[branch];
    uint32_t piece = NO_INDEX, count = node->left ? 2 : node->count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = node->left ? label_branch(search, node->left + i)
                                   : search->roots[search->members[search->tree.items[node->first + i]]];
        piece = piece == NO_INDEX || piece == next ? next : next == NO_INDEX ? piece : MIXED;
    }
    return search->piece_of_branch[branch] = piece;
}

static void narrow(const Search *search, uint32_t branch, uint32_t from, Gap *gap)
{
    const TreeNode *nodes = search->tree.nodes, *node = &nodes[branch];
    Vec3 p = search->scene->nodes[from].data.position;
    if (search->piece_of_branch[branch] == search->roots[from] || node->count == 0 ||
        box_distance(node->box, p) >= gap->width)
        return;
    if (node->left) {
        uint32_t nearer = box_distance(nodes[node->left + 1].box, p) < box_distance(nodes[node->left].box, p);
        narrow(search, node->left + nearer, from, gap);
        narrow(search, node->left + 1 - nearer, from, gap);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        uint32_t other = search->members[search->tree.items[i]];
        double width = vec3_distance(p, search->scene->nodes[other].data.position);
        if (width < gap->width && search->roots[other] != search->roots[from]) {
            Piece piece = search->pieces[search->roots[from]];
            *gap = (Gap){from, other, width, piece.nodes, !leads(piece, search->pieces[search->roots[other]])};
        }
    }
}

static int compare_gaps(const void *a, const void *b)
{
    const Gap *x = a, *y = b;
    return x->width != y->width ? (x->width > y->width) - (x->width < y->width)
                                : (x->node > y->node) - (x->node < y->node);
}

static bool measure(Search *search, uint32_t main_root, Gaps *gaps, Progress progress)
{
    if (!tree_build(&search->tree, search->member_count, (TreeSource){box_of_member, search}))
        return false;
    search->piece_of_branch = allocate_zeroed(search->tree.node_count, sizeof(uint32_t));
    if (!search->piece_of_branch)
        return false;
    label_branch(search, 0);
    for (uint32_t root = 0; root < search->scene->node_slots; root++) {
        if (search->pieces[root].nodes > 0 && root != main_root) {
            search->pieces[root].gap = (uint32_t)gaps->count;
            gaps->items[gaps->count++].width = INFINITY;
        }
    }
    for (uint32_t i = 0; i < search->member_count; i++) {
        uint32_t node = search->members[search->tree.items[i]], root = search->roots[node];
        if (root != main_root)
            narrow(search, 0, node, &gaps->items[search->pieces[root].gap]);
        if (i % 4096 == 0 && !progress_update(progress, (double)i / search->member_count))
            return false;
    }
    qsort(gaps->items, gaps->count, sizeof *gaps->items, compare_gaps);
    return true;
}

bool gaps_find(Gaps *gaps, const Scene *scene, const RootPaths *paths, Progress progress)
{
    free(gaps->items);
    *gaps = (Gaps){0};
    Search search = {scene, paths->roots, allocate_zeroed(scene->node_count, sizeof(uint32_t)),
                     .pieces = allocate_zeroed(scene->node_slots, sizeof(Piece))};
    uint32_t main_root = NO_INDEX;
    bool ok = search.members && search.pieces;
    size_t piece_count = ok ? gather(&search, &main_root) : 0;
    if (piece_count > 1) {
        gaps->items = allocate_zeroed(piece_count - 1, sizeof *gaps->items);
        ok = gaps->items && measure(&search, main_root, gaps, progress);
    }
    gaps->count = ok ? gaps->count : 0;
    tree_release(&search.tree);
    free(search.piece_of_branch);
    free(search.members);
    free(search.pieces);
    return ok;
}

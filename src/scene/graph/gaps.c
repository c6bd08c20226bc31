// One round of Borůvka's algorithm over a BVH of the nodes. Each branch records whether all its nodes are in one piece,
// so that a search can skip its own piece.
#include "scene/graph/gaps.h"

#include "base/allocate.h"
#include "geom/tree.h"
#include "scene/solids.h"
#include "scene/swc_types.h"

#define MIXED (NO_INDEX - 1)

typedef struct {
    uint32_t nodes;
    bool has_soma, has_likely_gap;
    uint32_t gap; // its place in the list
} Piece;

// As bits.
enum { KIND_AXON = 1, KIND_DENDRITE = 2, KIND_OTHER = 4, KIND_ANY = 7 };

// What is in a branch of the tree.
typedef struct {
    uint32_t piece; // or MIXED
    unsigned kinds;
} Contents;

typedef struct {
    const Scene *scene;
    const uint32_t *roots; // by node; a piece is identified by its root
    uint32_t *members;     // the solid nodes, which are the tree's items
    uint32_t member_count;
    Piece *pieces; // by root
    Tree tree;
    Contents *contents_of; // by branch
} Search;

static bool outranks(Piece piece, Piece other)
{
    return piece.has_soma != other.has_soma ? piece.has_soma : piece.nodes > other.nodes;
}

// Returns the number of pieces.
static size_t count_pieces(Search *search, uint32_t *main_root)
{
    const Scene *scene = search->scene;
    size_t count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!node_is_solid(scene, node))
            continue;
        search->members[search->member_count++] = node;
        Piece *piece = &search->pieces[search->roots[node]];
        count += piece->nodes++ == 0;
        piece->has_soma |= swc_is_soma(&scene->nodes[node].data);
        if (*main_root == NO_INDEX || outranks(*piece, search->pieces[*main_root]))
            *main_root = search->roots[node];
    }
    return count;
}

static unsigned kind_of(const NodeData *node)
{
    int32_t type = swc_type_of(node);
    return type == SWC_AXON                                            ? KIND_AXON
           : type == SWC_BASAL_DENDRITE || type == SWC_APICAL_DENDRITE ? KIND_DENDRITE
                                                                       : KIND_OTHER;
}

// The kinds of node that a gap from this one is likely to end at.
static unsigned likely_partners(const Search *search, uint32_t node)
{
    const Node *held = &search->scene->nodes[node];
    unsigned kind = kind_of(&held->data);
    bool is_root = search->roots[node] == node;
    if (held->data.style.has_type && !is_root && held->degree > 1)
        return 0;
    return kind == KIND_OTHER || (kind == KIND_AXON && is_root) ? KIND_ANY : kind | KIND_OTHER;
}

static double soma_radius(const NodeData *node)
{
    return swc_is_soma(node) ? node->style.radius : 0;
}

static Box box_of_member(const void *context, uint32_t item)
{
    const Search *search = context;
    const NodeData *node = &search->scene->nodes[search->members[item]].data;
    return box_of_sphere(node->position, soma_radius(node));
}

static Contents contents_of_node(const Search *search, uint32_t node)
{
    return (Contents){search->roots[node], kind_of(&search->scene->nodes[node].data)};
}

static Contents summarize_branch(Search *search, uint32_t branch)
{
    const TreeNode *node = &search->tree.nodes[branch];
    Contents contents = {NO_INDEX, 0};
    for (uint32_t i = 0; i < (node->left ? 2 : node->count); i++) {
        Contents next = node->left ? summarize_branch(search, node->left + i)
                                   : contents_of_node(search, search->members[search->tree.items[node->first + i]]);
        contents = (Contents){i == 0 || contents.piece == next.piece ? next.piece : MIXED, contents.kinds | next.kinds};
    }
    return search->contents_of[branch] = contents;
}

// `wanted` has the piece of the node `from`, and the kinds that it may join.
static bool is_partner(Contents contents, Contents wanted)
{
    return contents.piece != wanted.piece && (contents.kinds & wanted.kinds);
}

static void search_branch(const Search *search, uint32_t branch, uint32_t from, Contents wanted, PieceGap *gap)
{
    const TreeNode *nodes = search->tree.nodes, *node = &nodes[branch];
    Vec3 p = search->scene->nodes[from].data.position;
    if (!is_partner(search->contents_of[branch], wanted) || box_distance(node->box, p) >= gap->width)
        return;
    if (node->left) {
        uint32_t nearer = box_distance(nodes[node->left + 1].box, p) < box_distance(nodes[node->left].box, p);
        search_branch(search, node->left + nearer, from, wanted, gap);
        search_branch(search, node->left + 1 - nearer, from, wanted, gap);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        uint32_t other = search->members[search->tree.items[i]];
        const NodeData *data = &search->scene->nodes[other].data;
        double width = max_of(0, vec3_distance(p, data->position) - soma_radius(data));
        if (width < gap->width && is_partner(contents_of_node(search, other), wanted)) {
            Piece piece = search->pieces[wanted.piece];
            *gap = (PieceGap){from, other, width, piece.nodes, !outranks(piece, search->pieces[search->roots[other]])};
        }
    }
}

static bool search_from_all_nodes(const Search *search, uint32_t main_root, bool likely_only, Gaps *gaps,
                                  Progress progress)
{
    for (uint32_t i = 0; i < search->member_count; i++) {
        uint32_t node = search->members[search->tree.items[i]], root = search->roots[node];
        Piece *piece = &search->pieces[root];
        PieceGap *gap = &gaps->items[piece->gap];
        if (root != main_root && (likely_only || !piece->has_likely_gap)) {
            search_branch(search, 0, node, (Contents){root, likely_only ? likely_partners(search, node) : KIND_ANY},
                          gap);
            piece->has_likely_gap = likely_only && gap->width < INFINITY;
        }
        if (i % 4096 == 0 && !progress_update(progress, likely_only ? (double)i / search->member_count : 1))
            return false;
    }
    return true;
}

static int compare_gaps(const void *a, const void *b)
{
    const PieceGap *x = a, *y = b;
    return x->width != y->width ? (x->width > y->width) - (x->width < y->width)
                                : (x->node > y->node) - (x->node < y->node);
}

static bool measure(Search *search, uint32_t main_root, Gaps *gaps, Progress progress)
{
    if (!tree_build(&search->tree, search->member_count, (TreeSource){box_of_member, search}))
        return false;
    search->contents_of = allocate_zeroed(search->tree.node_count, sizeof(Contents));
    if (!search->contents_of)
        return false;
    summarize_branch(search, 0);
    for (uint32_t root = 0; root < search->scene->node_slots; root++) {
        if (search->pieces[root].nodes > 0 && root != main_root) {
            search->pieces[root].gap = (uint32_t)gaps->count;
            gaps->items[gaps->count++].width = INFINITY;
        }
    }
    if (!search_from_all_nodes(search, main_root, true, gaps, progress) ||
        !search_from_all_nodes(search, main_root, false, gaps, progress))
        return false;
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
    size_t piece_count = ok ? count_pieces(&search, &main_root) : 0;
    if (piece_count > 1) {
        gaps->items = allocate_zeroed(piece_count - 1, sizeof *gaps->items);
        ok = gaps->items && measure(&search, main_root, gaps, progress);
    }
    gaps->count = ok ? gaps->count : 0;
    tree_release(&search.tree);
    free(search.contents_of);
    free(search.members);
    free(search.pieces);
    return ok;
}

#include "edit/faces/sides.h"

#include "base/allocate.h"

void sides_insert_node(History *history, uint32_t a, uint32_t b, uint32_t node, double h)
{
    const Scene *scene = history->scene;
    for (uint32_t face; !history->failed && (face = edge_next_face(scene, a, b, NO_INDEX)) != NO_INDEX;) {
        MemberData whole = member_data(scene, member_of_face(face));
        int corners[2] = {face_corner_of(&scene->faces[face], a), face_corner_of(&scene->faces[face], b)};
        history_remove_face(history, face);
        for (int end = 0; end < 2; end++) {
            MemberData half = whole;
            half.nodes[corners[end]] = node;
            half.style.radii[corners[end]] = mix(whole.style.radii[corners[0]], whole.style.radii[corners[1]], h);
            member_add(history, half);
        }
    }
}

bool sides_rim_neighbours(const Scene *scene, uint32_t node, uint32_t neighbours[2])
{
    int count = 0;
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t other = scene->faces[f].nodes[corner];
            if (edge_rim_face(scene, node, other) != f)
                continue;
            if (count == 2)
                return false;
            neighbours[count++] = other;
        }
    }
    return count == 2;
}

bool sides_find_rim(const Scene *scene, const IndexSet *nodes, RimSides *rim)
{
    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->members[i];
        for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
            uint32_t next = scene->faces[f].nodes[(face_corner_of(&scene->faces[f], node) + 1) % 3];
            if (!index_set_has(nodes, next) || edge_rim_face(scene, node, next) != f)
                continue;
            if (!ARRAY_RESERVE(rim->items, rim->capacity, rim->count + 1))
                return false;
            rim->items[rim->count++] = (RimSide){f, {node, next}};
        }
    }
    return true;
}

void sides_add_quad(History *history, RimSide side, const uint32_t ends[2], const uint32_t tips[2])
{
    const Scene *scene = history->scene;
    MemberData model = member_data(scene, member_of_face(side.face));
    // The diagonal starts at the end nearer the mirror, so that a quad and its image are cut alike.
    Vec3 a = scene->nodes[side.nodes[0]].data.position, b = scene->nodes[side.nodes[1]].data.position;
    int first = fabs(a.x) != fabs(b.x) ? fabs(b.x) < fabs(a.x) : a.y != b.y ? b.y < a.y : b.z < a.z;
    double near = model.style.radii[face_corner_of(&scene->faces[side.face], side.nodes[first])];
    double far = model.style.radii[face_corner_of(&scene->faces[side.face], side.nodes[!first])];
    FaceStyle style = {{near, far, far}, model.style.group, model.style.has_radii};
    member_add(history, (MemberData){3, {ends[first], ends[!first], tips[!first]}, style, model.keys});
    style.radii[2] = near;
    member_add(history, (MemberData){3, {ends[first], tips[!first], tips[first]}, style, model.keys});
}

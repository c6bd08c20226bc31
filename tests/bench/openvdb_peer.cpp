// OpenVDB meshing the union of some capsules: openvdb_peer CAPSULES VOXEL
//
// The file has a line "X Y Z RADIUS X Y Z RADIUS" for each capsule. The times cover createLevelSetTubeComplex and
// volumeToMesh, with no simplifying and no file written.
#include <openvdb/openvdb.h>
#include <openvdb/tools/LevelSetTubes.h>
#include <openvdb/tools/VolumeToMesh.h>

#include <chrono>
#include <cstdio>
#include <ctime>
#include <fstream>

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    openvdb::initialize();
    std::vector<openvdb::Vec3s> ends, points;
    std::vector<openvdb::Vec2I> segments;
    std::vector<float> radii;
    std::ifstream file(arguments[1]);
    for (float x, y, z, radius; file >> x >> y >> z >> radius;) {
        ends.emplace_back(x, y, z);
        radii.push_back(radius);
    }
    for (unsigned end = 0; end + 1 < ends.size(); end += 2)
        segments.emplace_back(end, end + 1);

    auto start = std::chrono::steady_clock::now();
    std::clock_t cpu_start = std::clock();
    auto grid =
        openvdb::tools::createLevelSetTubeComplex<openvdb::FloatGrid>(ends, segments, radii, std::stof(arguments[2]));
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(*grid, points, quads);
    double cpu_seconds = double(std::clock() - cpu_start) / CLOCKS_PER_SEC;
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

    double volume = 0;
    for (const openvdb::Vec4I &quad : quads) {
        openvdb::Vec3d a = points[quad[0]], b = points[quad[1]], c = points[quad[2]], d = points[quad[3]];
        volume += a.dot(b.cross(c) + c.cross(d)) / 6;
    }
    std::printf("triangles %zu\nvolume %.9g\nseconds %.6g\ncpu %.6g\n", 2 * quads.size(), std::fabs(volume),
                seconds.count(), cpu_seconds);
    return 0;
}

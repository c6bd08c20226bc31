// Other people's libraries read what is written. Each test is skipped where its library is not installed.
#include "conversion.h"

// Each script prints the number of segments, their length, and something of its format.
static void assert_reads(const char *name, const char *script, const char *expected)
{
    const char *seg =
        "segmarch 2\nnote A <frame>\ngroup Stütze color=ff0000\nnode 1 0 0 0 1\nnode 2 4 0 0 2\nnode 3 4 3 0 3\n"
        "segment 1 2 1 1\nsegment 2 3 2 3\ngroup roof\nnode 4 4 3 5 1\nnode 5 0 0 0 0.5\nsegment 3 4\n";
    Scene *scene = parse_text("a.seg", seg).scene;
    assert_true(scene_save(scene, scratch_path(name), (Warnings){0}, NULL));
    scene_destroy(scene);
    const char *words[] = {"/usr/bin/python3", "-X", "utf8", "-c", script, scratch_path(name), NULL};
    Outcome outcome = program_run((RunOptions){0}, words);
    if (outcome.status == 127 || strstr(outcome.err, "No module named") ||
        strstr(outcome.err, "cannot open shared object"))
        skip_because(scratch_printf("there is no library for Python to read %s with", name));
    assert_status(outcome, 0);
    assert_string_equal(outcome.out, expected);
}

static void meshio_reads_our_vtk(void **state)
{
    assert_reads("a.vtk",
                 "import sys, math, meshio\n"
                 "mesh = meshio.read(sys.argv[1])\n"
                 "lines = mesh.cells_dict['line']\n"
                 "print(len(lines), sum(math.dist(*mesh.points[line]) for line in lines),\n"
                 "      mesh.cell_data_dict['radius2']['line'].ravel().tolist(), len(mesh.cells_dict['vertex']))\n",
                 "3 12.0 [1.0, 3.0, 1.0] 1\n");
}

static void ezdxf_reads_our_dxf(void **state)
{
    assert_reads("a.dxf",
                 "import sys, ezdxf, ezdxf.recover\n"
                 "assert len(ezdxf.readfile(sys.argv[1]).modelspace()) == 4\n"
                 "drawing, audit = ezdxf.recover.readfile(sys.argv[1])\n" // which also decodes \U+00FC, and audits
                 "lines = drawing.modelspace().query('LINE')\n"
                 "print(len(lines), sum(line.dxf.start.distance(line.dxf.end) for line in lines),\n"
                 "      [line.dxf.layer for line in lines],\n"
                 "      drawing.layers.get(lines[0].dxf.layer).color, len(audit.errors), len(audit.fixes))\n",
                 "3 12.0 ['Stütze', 'Stütze', 'roof'] 1 0 0\n");
}

// Through the C interface of version 1, which Debian has. The lone node is a fourth beam.
static void lib3mf_reads_our_3mf(void **state)
{
    assert_reads(
        "a.3mf",
        "import sys, math\n"
        "from ctypes import *\n"
        "lib = CDLL('lib3MF.so.1')\n"
        "def call(name, *arguments):\n"
        "    assert getattr(lib, 'lib3mf_' + name)(*arguments) == 0, name\n"
        "def get(kind, name, *arguments):\n"
        "    result = kind()\n"
        "    call(name, *arguments, byref(result))\n"
        "    return result\n"
        "class Beam(Structure):\n"
        "    _pack_ = 1\n"
        "    _fields_ = [('ends', c_uint32 * 2), ('radii', c_double * 2), ('caps', c_int * 2)]\n"
        "model = get(c_void_p, 'createmodel')\n"
        "reader = get(c_void_p, 'model_queryreader', model, b'3mf')\n"
        "call('reader_setstrictmodeactive', reader, 1)\n"
        "call('reader_readfromfileutf8', reader, sys.argv[1].encode())\n"
        "objects, radii, length = get(c_void_p, 'model_getmeshobjects', model), [], 0\n"
        "while get(c_int, 'resourceiterator_movenext', objects).value:\n"
        "    mesh = get(c_void_p, 'resourceiterator_getcurrent', objects)\n"
        "    for i in range(get(c_uint32, 'meshobject_getbeamcount', mesh).value):\n"
        "        beam = get(Beam, 'meshobject_getbeam', mesh, i)\n"
        "        radii += beam.radii\n"
        "        length += math.dist(*(get(c_float * 3, 'meshobject_getvertex', mesh, end) for end in beam.ends))\n"
        "print(len(radii) // 2, round(length, 2), radii, get(c_uint32, 'reader_getwarningcount', reader).value)\n",
        "4 12.0 [1.0, 1.0, 2.0, 3.0, 3.0, 1.0, 0.5, 0.5] 0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshio_reads_our_vtk),
        cmocka_unit_test(ezdxf_reads_our_dxf),
        cmocka_unit_test(lib3mf_reads_our_3mf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "testing.h"

#include "base/allocate.h"
#include "scene/scene_job.h"

typedef struct {
    atomic_bool may_finish;
    double x; // of the copy's first node
} Probe;

static bool read_first_node(Job *job)
{
    Probe *probe = job->request.context;
    while (!probe->may_finish)
        if (!progress_check(job_progress(job), 0.5, &job->error))
            return false;
    probe->x = scene_job_copy(job)->nodes[0].data.position.x;
    warnings_add(job_warnings(job), "x is %g", probe->x);
    return true;
}

static Scene *one_node(void)
{
    Scene *scene = scene_create();
    add_node(scene, (Vec3){1, 0, 0}, 1);
    return scene;
}

static void each_start_sees_the_scene_as_it_was_then(void **state)
{
    for (int keep = 0; keep < 2; keep++) {
        Scene *scene = one_node();
        Job job = {0};
        for (int x = 1; x <= 3; x++) {
            Probe probe = {0};
            scene_job_start(&job, scene, (JobRequest){read_first_node, &probe, .keep_input = keep});
            scene_move_node(scene, 0, (Vec3){x + 1, 0, 0});
            assert_false(job_collect(&job, false));
            probe.may_finish = true;
            assert_true(job_collect(&job, true));
            assert_false(job_collect(&job, true));
            assert_int_equal(job.outcome, JOB_SUCCEEDED);
            assert_near(probe.x, x, 0);
            assert_int_equal(job.warnings.count, 1);
            assert_int_equal(scene_job_copy(&job) != NULL, keep);
        }
        job_release(&job);
        scene_destroy(scene);
    }
}

static void a_job_is_cancelled_or_outdated(void **state)
{
    Scene *scene = one_node();
    Job job = {0};
    Probe probe = {0};
    JobRequest request = {read_first_node, &probe, .version = {7, 3}};
    scene_job_start(&job, scene, request);
    assert_true(job_check_version(&job, request.version) && job_stop(&job));
    assert_int_equal(job.outcome, JOB_CANCELLED);

    probe.may_finish = request.wait = true;
    const JobVersion others[] = {{7, 4}, {8, 3}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        scene_job_start(&job, scene, request);
        assert_false(job_check_version(&job, others[i]));
        assert_true(job_collect(&job, false));
        assert_int_equal(job.outcome, JOB_OUTDATED);
    }
    job_release(&job);
    scene_destroy(scene);
}

static void every_failed_allocation_is_an_error_or_does_no_harm(void **state)
{
    Scene *scene = one_node();
    for (int keep = 0; keep < 2; keep++) {
        for (long count = 0, left = -1; left < 0; count++) {
            Job job = {0};
            Probe probe = {.may_finish = true};
            allocate_fail_after(count);
            scene_job_start(&job, scene, (JobRequest){read_first_node, &probe, .wait = true, .keep_input = keep});
            left = allocate_fail_after(-1);
            assert_true(job_collect(&job, false));
            if (job.outcome == JOB_SUCCEEDED)
                assert_true(probe.x == 1 && warning_list_summary(&job.warnings).text[0]);
            else
                assert_string_equal(job.error.text, "out of memory");
            job_release(&job);
        }
    }
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_start_sees_the_scene_as_it_was_then),
        cmocka_unit_test(a_job_is_cancelled_or_outdated),
        cmocka_unit_test(every_failed_allocation_is_an_error_or_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A clip fades from one knot to the next, and each knot has one morph target or none. The keys are knots, and those of
// one pose share a target. Then, three times, the middle between two knots becomes one where their fade would be wrong.
#include "mesh/skin/morphs.h"

#include "base/allocate.h"
#include "mesh/skin/shrinkwrap.h"

#include <stdio.h>

// A target is worth its size if it moves this many vertices, and this share of them, by this much of the diagonal.
#define LEAST_COUNT 10
#define LEAST_SHARE 2e-3
#define LEAST_MOVE 4e-3
#define MOST_WORK 4e6                      // vertices and parts, over all the poses that are tried
#define POSE_WORK 1000                     // what any pose costs beside them
enum { HALVINGS = 3, CHECKS_A_TRY = 8 };   // Checking a sample for folds is that much less work than trying a pose.
enum { NO_KNOT, PLAIN_KNOT, FIRST_MORPH }; // Morph target m is FIRST_MORPH + m.

typedef struct {
    Skin *skin;
    const Animation *animation;
    Shrinkwrap wrap;
    uint8_t **knots;     // by clip and sample
    uint8_t *pose_knots; // by pose; NO_KNOT until it is tried
    Vec3 *differences;   // by vertex, and zero between uses
    uint32_t most_morphs, most_tries, tries, expected_tries, checks;
    bool left_a_key;
    Progress progress;
    Error *error;
} Morpher;

static const SkinMorph *morph_of(const Morpher *morpher, uint8_t knot)
{
    static const SkinMorph none;
    return knot >= FIRST_MORPH ? &morpher->skin->morphs[knot - FIRST_MORPH] : &none;
}

// Whether the weighted sum of some targets would be worth one.
static bool matters(const Morpher *morpher, const SkinMorph *const morphs[], const double weights[], int count)
{
    const MeshReport *report = &morpher->wrap.meshed.mesh->report;
    for (int i = 0; i < count; i++)
        for (uint32_t k = 0; k < morphs[i]->count; k++) {
            Vec3 *sum = &morpher->differences[morphs[i]->vertices[k].vertex];
            *sum = vec3_step(*sum, morphs[i]->vertices[k].offset, weights[i]);
        }
    uint32_t far = 0;
    for (uint32_t vertex = 0; vertex < report->vertices; vertex++) {
        far += vec3_length(morpher->differences[vertex]) > LEAST_MOVE * vec3_length(report->size);
        morpher->differences[vertex] = (Vec3){0, 0, 0};
    }
    return far > max_of(LEAST_COUNT, LEAST_SHARE * report->vertices);
}

static bool has_room(const Morpher *morpher)
{
    return morpher->tries < morpher->most_tries && morpher->skin->morph_count < morpher->most_morphs;
}

// Sets `knot`, unless the fade `share` of the way between the two `around` it would do.
static bool try_stance(Morpher *morpher, Stance stance, const char *name, const uint8_t around[2], double share,
                       uint8_t *knot)
{
    Skin *skin = morpher->skin;
    SkinMorph *morph = &skin->morphs[skin->morph_count];
    if (!progress_check(morpher->progress, min_of(1, (double)morpher->tries++ / morpher->expected_tries),
                        morpher->error))
        return false;
    if (!shrinkwrap_find(&morpher->wrap, stance, morph))
        return error_out_of_memory(morpher->error);
    const SkinMorph *morphs[] = {morph, morph_of(morpher, around[0]), morph_of(morpher, around[1])};
    const double weights[] = {1, share - 1, -share};
    if (matters(morpher, morphs, weights, 3))
        *knot = matters(morpher, morphs, weights, 1) ? (uint8_t)(FIRST_MORPH + skin->morph_count++) : PLAIN_KNOT;
    if (*knot >= FIRST_MORPH)
        (void)snprintf(morph->name, sizeof morph->name, "%.*s", (int)sizeof morph->name - 1, name);
    else
        free(morph->vertices);
    return true;
}

static bool mark_keys(Morpher *morpher, uint32_t index)
{
    const SceneClip *clip = &morpher->animation->clips[index];
    const SkinClip *sampled = &morpher->skin->clips[index];
    uint32_t sample = 0;
    for (const ClipKey *key = clip->keys; key < clip->keys + clip->key_count; key++) {
        uint8_t rest = PLAIN_KNOT, *knot = key->pose == POSE_REST ? &rest : &morpher->pose_knots[key->pose];
        if (*knot == NO_KNOT) {
            *knot = PLAIN_KNOT;
            if (!has_room(morpher))
                morpher->left_a_key = true;
            else if (!try_stance(morpher, stance_of_pose(key->pose), morpher->animation->poses[key->pose].name,
                                 (uint8_t[]){PLAIN_KNOT, PLAIN_KNOT}, 0, knot))
                return false;
        }
        while (sample + 1 < sampled->sample_count && sampled->seconds[sample] < (float)key->seconds)
            sample++;
        morpher->knots[index][sample] = *knot;
    }
    return true;
}

// How far the joints have turned and moved between two samples. A fade keeps pace with that, and not with the clock.
static double travel(const Morpher *morpher, const SkinClip *clip, uint32_t from, uint32_t to)
{
    const Skin *skin = morpher->skin;
    double sum = 0, size = vec3_length(morpher->wrap.meshed.mesh->report.size);
    for (uint32_t i = 0; i < skin->channel_count; i++) {
        for (uint32_t sample = from; sample < to; sample++) {
            const float *a = clip->values[(size_t)i * clip->sample_count + sample],
                        *b = clip->values[(size_t)i * clip->sample_count + sample + 1];
            Quat step = {{b[0] - a[0], b[1] - a[1], b[2] - a[2]}, b[3] - a[3]};
            sum += sqrt(quat_dot(step, step)) / (skin->channels[i].is_translation ? size : 1);
        }
    }
    return sum;
}

// The last sample is a knot.
static uint32_t next_knot(const uint8_t *knots, uint32_t sample)
{
    while (knots[++sample] == NO_KNOT)
        continue;
    return sample;
}

// After the first pass, only beside a target.
static bool halve_spans(Morpher *morpher, uint32_t index, int pass)
{
    const SkinClip *clip = &morpher->skin->clips[index];
    uint8_t *knots = morpher->knots[index];
    for (uint32_t from = 0, to; from + 1 < clip->sample_count && has_room(morpher); from = to) {
        to = next_knot(knots, from);
        uint32_t middle = (from + to) / 2;
        double whole = travel(morpher, clip, from, to), seconds = clip->seconds[middle];
        if (middle == from || whole == 0 || (pass > 0 && knots[from] == PLAIN_KNOT && knots[to] == PLAIN_KNOT))
            continue;
        if (!try_stance(morpher, stance_of_clip(index, seconds), message_format("%s_%.3fs", clip->name, seconds).text,
                        (uint8_t[]){knots[from], knots[to]}, travel(morpher, clip, from, middle) / whole,
                        &knots[middle]))
            return false;
    }
    return true;
}

static bool weigh_samples(const Morpher *morpher, uint32_t index)
{
    SkinClip *clip = &morpher->skin->clips[index];
    const uint8_t *knots = morpher->knots[index];
    size_t count = morpher->skin->morph_count;
    clip->morph_weights = allocate_zeroed(count * clip->sample_count, sizeof *clip->morph_weights);
    for (uint32_t from = 0, to; clip->morph_weights && from < clip->sample_count; from = to) {
        bool is_last = from + 1 == clip->sample_count;
        to = is_last ? from + 1 : next_knot(knots, from);
        double whole = is_last ? 0 : travel(morpher, clip, from, to), gone = 0;
        for (uint32_t sample = from; sample < to; sample++) {
            gone += sample > from ? travel(morpher, clip, sample - 1, sample) : 0;
            float *weights = &clip->morph_weights[count * sample], share = whole > 0 ? (float)(gone / whole) : 0;
            if (knots[from] >= FIRST_MORPH)
                weights[knots[from] - FIRST_MORPH] += 1 - share;
            if (share > 0 && knots[to] >= FIRST_MORPH)
                weights[knots[to] - FIRST_MORPH] += share;
        }
    }
    return clip->morph_weights != NULL;
}

// A target is made for one pose, and may fold the skin in another that it fades through. There it gives way.
static bool weaken_folding_fades(Morpher *morpher, uint32_t index)
{
    const Skin *skin = morpher->skin;
    const SkinClip *clip = &skin->clips[index];
    for (uint32_t sample = 0; sample < clip->sample_count && morpher->checks < CHECKS_A_TRY * morpher->most_tries;
         sample++) {
        float *weights = &clip->morph_weights[(size_t)skin->morph_count * sample], sum = 0;
        for (uint32_t i = 0; i < skin->morph_count; i++)
            sum += weights[i];
        if (sum == 0)
            continue;
        if (!progress_check(morpher->progress, min_of(1, (double)morpher->tries / morpher->expected_tries),
                            morpher->error))
            return false;
        morpher->checks++;
        Stance stance =
            stance_of_clip(index, min_of(clip->seconds[sample], clip_duration(&morpher->animation->clips[index])));
        uint32_t folds = shrinkwrap_count_folds(&morpher->wrap, stance, skin->morphs, weights, skin->morph_count),
                 plain = folds > 0 ? shrinkwrap_count_folds(&morpher->wrap, stance, NULL, NULL, 0) : 0;
        for (int thirds = 2; thirds >= 0 && folds > plain; thirds--) {
            for (uint32_t i = 0; i < skin->morph_count; i++)
                weights[i] *= (float)thirds / (float)(thirds + 1);
            folds = thirds > 0
                        ? shrinkwrap_count_folds(&morpher->wrap, stance, skin->morphs, weights, skin->morph_count)
                        : plain;
        }
    }
    return true;
}

static bool start(Morpher *morpher)
{
    Skin *skin = morpher->skin;
    MeshedShape meshed = morpher->wrap.meshed;
    double samples = 0, keys = 0;
    skin->morphs = allocate_zeroed(SKIN_MAX_MORPHS, sizeof *skin->morphs);
    morpher->knots = allocate_zeroed(skin->clip_count, sizeof *morpher->knots);
    morpher->pose_knots = allocate_zeroed(morpher->animation->pose_count, sizeof *morpher->pose_knots);
    morpher->differences = allocate_zeroed(meshed.mesh->report.vertices, sizeof *morpher->differences);
    if (!skin->morphs || !morpher->knots || !morpher->pose_knots || !morpher->differences)
        return false;
    for (uint32_t clip = 0; clip < skin->clip_count; clip++) {
        samples += skin->clips[clip].sample_count;
        keys += (double)morpher->animation->clips[clip].key_count;
        morpher->knots[clip] = allocate_zeroed(skin->clips[clip].sample_count, sizeof **morpher->knots);
        if (!morpher->knots[clip])
            return false;
    }
    morpher->most_morphs = (uint32_t)min_of(SKIN_MAX_MORPHS, SKIN_MAX_SAMPLES / samples);
    morpher->most_tries = (uint32_t)(MOST_WORK / (meshed.own_vertices + meshed.shape->part_slots + POSE_WORK));
    morpher->expected_tries = (uint32_t)min_of(morpher->most_tries, keys * (1 << HALVINGS));
    return morpher->most_tries == 0 || shrinkwrap_start(&morpher->wrap);
}

bool morphs_find(Skin *skin, Armature *armature, const Scene *scene, MeshedShape meshed, SkinSpace space,
                 Progress progress, Warnings warnings, Error *error)
{
    if (skin->clip_count == 0)
        return true;
    Morpher morpher = {skin,
                       scene->animation,
                       {meshed, skin->weights, armature, scene, .space = space},
                       .progress = progress,
                       .error = error};
    bool ok = start(&morpher) || error_out_of_memory(error);
    for (uint32_t clip = 0; ok && clip < skin->clip_count; clip++)
        ok = mark_keys(&morpher, clip);
    for (int pass = 0; pass < HALVINGS; pass++)
        for (uint32_t clip = 0; ok && clip < skin->clip_count; clip++)
            ok = halve_spans(&morpher, clip, pass);
    for (uint32_t clip = 0; ok && skin->morph_count > 0 && clip < skin->clip_count; clip++)
        ok = (weigh_samples(&morpher, clip) || error_out_of_memory(error)) && weaken_folding_fades(&morpher, clip);
    if (ok && morpher.left_a_key)
        warnings_add(warnings, "some poses have bones alone, as they pass the limits on corrective morph targets");
    for (uint32_t clip = 0; morpher.knots && clip < skin->clip_count; clip++)
        free(morpher.knots[clip]);
    free(morpher.knots);
    free(morpher.pose_knots);
    free(morpher.differences);
    shrinkwrap_release(&morpher.wrap);
    return ok;
}

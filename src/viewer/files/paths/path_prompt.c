#include "viewer/files/paths/path_prompt.h"

#include "io/mesh/mesh_file.h"

static const PurposeInfo purposes[] = {
    [PURPOSE_OPEN] = {"Open a scene", "Open", scene_file_type, .reads = true},
    [PURPOSE_ADD] = {"Add a file to the scene", "Add", scene_file_type, .reads = true},
    [PURPOSE_REFERENCE] = {"Place a reference picture", "Place", image_read_file_type, .reads = true},
    [PURPOSE_SAVE] = {"Save the scene", "Save", .types = scene_file_type},
    [PURPOSE_GROUP] = {"Export the active group alone", "Export", .types = scene_file_type},
    [PURPOSE_SEGMENTS] = {"Export the segments", "Export", .types = scene_export_file_type},
    [PURPOSE_MESH] = {"Export a mesh", "Export", .types = mesh_file_type},
    [PURPOSE_SHADER] = {"Export a shader", .button = "Export"},
    [PURPOSE_SHARE] = {"Share the scene as one web page", .button = "Share"},
    [PURPOSE_SCREENSHOT] = {"Save a screenshot", .button = "Save"},
    [PURPOSE_GIF] = {"Export a looping GIF", .button = "Export"},
};

const PurposeInfo *purpose_info(Purpose purpose)
{
    return &purposes[purpose];
}

// The group's name, with the extension of the file that it came from.
static Path group_file_name(const Workspace *workspace, const char *extension)
{
    const EditSession *session = &workspace->editor.session;
    const Source *source = sources_of_group(&workspace->sources, session->group);
    bool writable = source && file_types_find(scene_file_type, source->path.text, NULL);
    Path name = path_append(scene_group_name(session->scene, session->group),
                            writable ? path_extension(source->path.text) : extension);
    for (char *slash = name.text; (slash = strpbrk(slash, "/\\"));)
        *slash = '-';
    text_make_printable(name.text);
    return name;
}

void workspace_ask_path(Workspace *workspace, Purpose purpose, const char *extension)
{
    const Document *document = &workspace->document;
    Browser *browser = &workspace->browser;
    const PurposeInfo *info = &purposes[purpose];
    browser->extensions = info->types ? file_types_filter(info->types) : message_format("%s", extension);
    browser->typed = info->reads                ? path_of("")
                     : purpose == PURPOSE_GROUP ? group_file_name(workspace, extension)
                                                : path_with_extension(document->name.text, extension);
    workspace->extension = extension;
    if (purpose == PURPOSE_GIF && workspace->editor.posing.stance.kind == STANCE_CLIP)
        workspace->editor.tools.gif.subject = workspace->editor.posing.stance.index;
    Path last = browser->folder.text[0] && !platform_is_browser() ? browser->folder : path_of(".");
    // A page's own folder holds none of the files that were opened, so no download can be taken to replace one.
    bool starts_beside = document->path.text[0] && !platform_is_browser();
    browser_show(browser, starts_beside ? path_folder(document->path.text).text : last.text);
    workspace->purpose = purpose;
    workspace->prompt = PROMPT_PATH;
}

// Whether writing there would replace one source file's nodes with another's. The document's own .seg can hold them
// all.
static bool would_displace(const Workspace *workspace, const char *path)
{
    const EditSession *session = &workspace->editor.session;
    const Source *source = sources_find(&workspace->sources, path);
    bool is_document = platform_same_file(path, workspace->document.path.text);
    if (workspace->purpose == PURPOSE_GROUP)
        return source ? source->group != session->group : is_document && session->scene->settings.group_count > 1;
    return workspace->purpose == PURPOSE_SAVE && source &&
           !(is_document && scene_format_info(workspace->document.format)->is_native) &&
           sources_are_mixed(&workspace->sources, session->scene);
}

Path path_prompt_complete(const Workspace *workspace, Path path)
{
    bool any_will_do = workspace->purpose == PURPOSE_SHADER && path_extension(path.text)[0];
    bool is_complete = any_will_do || path_has_extension(path.text, workspace->browser.extensions.text);
    return is_complete ? path : path_append(path.text, workspace->extension);
}

bool path_prompt_propose(Workspace *workspace, Path path)
{
    Browser *browser = &workspace->browser;
    path = path_prompt_complete(workspace, path);
    if (workspace->purpose == PURPOSE_SEGMENTS && (sources_find(&workspace->sources, path.text) ||
                                                   platform_same_file(path.text, workspace->document.path.text))) {
        error_write(&browser->problem, "%s is open in this scene: choose another name", path_name(path.text));
        return false;
    }
    if (would_displace(workspace, path.text)) {
        error_write(&browser->problem,
                    workspace->purpose == PURPOSE_GROUP
                        ? "%s has other nodes than this group's: choose another name"
                        : "%s is only part of this scene: choose another name, or export its group",
                    path_name(path.text));
        return false;
    }
    workspace->proposed = path;
    workspace->reason.text[0] = '\0';
    const Document *document = &workspace->document;
    if (strcmp(path.text, document->path.text) == 0 && document->left_behind)
        error_write(&workspace->reason, "That would lose %s.", document->left_behind);
    else if (strcmp(path.text, document->path.text) == 0 && document_changed_on_disk(document))
        error_write(&workspace->reason, "It has changed on disk since it was opened.");
    else if (workspace->purpose == PURPOSE_GROUP && sources_find(&workspace->sources, path.text))
        error_write(&workspace->reason, "The group came from it. Whatever else the file holds would be lost.");
    return true;
}

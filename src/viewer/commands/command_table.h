// Every command of the viewer. The keys, the menus, the help overlay and the tables in docs/controls.md all come from
// these rows. To add a command, add its row here and write its function in handlers/.
//
//     COMMAND(action, function, ...)      void function(Editor *)
//     APP_COMMAND(action, function, ...)  void function(App *), for one that needs the window or the files
//     GESTURE(action, kind, ...)          starts that kind of transform
//     MOUSE(topic, input, text)           only describes what the mouse does
//
// The rest of a row fills a Binding (bindings.h). The file that includes this one defines the four macros: action.h to
// name each action and declare its function, and binding_rows.c to make the array. The conditions for
// `.enabled` and `.checked` are there too.

// clang-format off
MOUSE(TOPIC_SELECT, "Click", "Select a node, segment or face")
MOUSE(TOPIC_SELECT, "Shift-click", "Add it, or take it out")
COMMAND(ACTION_BOX, command_box, TOPIC_SELECT, "Select in a box", "Select in a box: drag it next",
        .chord = {'B', 0}, .menu = {MENU_EDIT, 3})
COMMAND(ACTION_SELECT_CONNECTED, command_select_connected, TOPIC_SELECT, "Select connected",
        "Select all that is connected", .chord = {'L', 0}, .menu = {MENU_EDIT, 3}, .flags = NEEDS_SELECTION)
COMMAND(ACTION_SELECT_ALL, command_select_all, TOPIC_SELECT, "Select all", "Select all",
        .chord = {'A', WITH_CTRL}, .menu = {MENU_EDIT, 3})
COMMAND(ACTION_DESELECT, command_deselect, TOPIC_SELECT, "Select nothing", "Select nothing",
        .chord = {KEY_ESCAPE, 0})

MOUSE(TOPIC_BUILD, "Double-click", "Add, extrude, split or join there")
GESTURE(ACTION_EXTRUDE, TRANSFORM_EXTRUDE, TOPIC_BUILD, "Extrude", "Extrude a segment, or a side",
        .chord = {'E', 0}, .menu = {MENU_EDIT, 4}, .flags = NEEDS_SELECTION)
COMMAND(ACTION_SPLIT, command_split, TOPIC_BUILD, "Split", "Split, keeping the shape",
        .chord = {'I', 0}, .menu = {MENU_EDIT, 4}, .flags = NEEDS_SELECTION | COMMITS)
COMMAND(ACTION_CONNECT, command_connect, TOPIC_BUILD, "Connect", "Connect nodes",
        .chord = {'C', 0}, .menu = {MENU_EDIT, 4}, .flags = NEEDS_SELECTION | COMMITS)
COMMAND(ACTION_MERGE, command_merge, TOPIC_BUILD, "Merge", "Merge into the last node picked",
        .chord = {'M', 0}, .menu = {MENU_EDIT, 4}, .flags = NEEDS_SELECTION | COMMITS)
GESTURE(ACTION_DUPLICATE, TRANSFORM_DUPLICATE, TOPIC_BUILD, "Duplicate", "Duplicate",
        .chord = {'D', 0}, .also = {'D', WITH_SHIFT}, .menu = {MENU_EDIT, 4}, .flags = NEEDS_SELECTION | FOLLOWS_TRAVEL)
COMMAND(ACTION_DELETE, command_delete, TOPIC_BUILD, "Delete", "Remove",
        .chord = {KEY_DELETE, 0}, .also = {KEY_BACKSPACE, 0}, .menu = {MENU_EDIT, 4}, .flags = COMMITS,
        .enabled = can_delete)
APP_COMMAND(ACTION_COPY, command_copy, TOPIC_BUILD, "Copy", "Copy, as .seg text",
        .chord = {'C', WITH_CTRL}, .menu = {MENU_EDIT, 2}, .flags = IN_POSES | NEEDS_SELECTION)
APP_COMMAND(ACTION_PASTE, command_paste, TOPIC_BUILD, "Paste", "Paste",
        .chord = {'V', WITH_CTRL}, .menu = {MENU_EDIT, 2})
COMMAND(ACTION_MIRROR, command_mirror, TOPIC_BUILD, "Mirror", "Mirror every edit across X = 0",
        .chord = {'M', WITH_SHIFT}, .checked = is_mirrored, .flags = IN_POSES)
COMMAND(ACTION_UNDO, command_undo, TOPIC_BUILD, "Undo", "Undo",
        .chord = {'Z', WITH_CTRL}, .menu = {MENU_EDIT, 1}, .flags = IN_POSES | REPEATS, .enabled = can_undo)
COMMAND(ACTION_REDO, command_redo, TOPIC_BUILD, "Redo", "Redo",
        .chord = {'Z', WITH_CTRL | WITH_SHIFT}, .also = {'Y', WITH_CTRL}, .menu = {MENU_EDIT, 1},
        .flags = IN_POSES | REPEATS,
        .enabled = can_redo)

MOUSE(TOPIC_SHAPE, "Drag", "Move a node, segment or face")
GESTURE(ACTION_MOVE, TRANSFORM_MOVE, TOPIC_SHAPE, "Move", "Move the selection",
        .chord = {'G', 0}, .menu = {MENU_EDIT, 5}, .flags = IN_POSES | NEEDS_SELECTION | FOLLOWS_TRAVEL)
GESTURE(ACTION_ROTATE, TRANSFORM_ROTATE, TOPIC_SHAPE, "Rotate", "Rotate it, or swing a limb",
        .chord = {'O', 0}, .menu = {MENU_EDIT, 5}, .flags = IN_POSES | NEEDS_SELECTION | FOLLOWS_TRAVEL)
GESTURE(ACTION_SCALE, TRANSFORM_SCALE, TOPIC_SHAPE, "Scale", "Scale it",
        .chord = {'S', 0}, .menu = {MENU_EDIT, 5}, .flags = NEEDS_SELECTION | FOLLOWS_TRAVEL)
GESTURE(ACTION_RADIUS, TRANSFORM_RADIUS, TOPIC_SHAPE, "Radius", "Set its radius with the mouse",
        .chord = {'R', 0}, .menu = {MENU_EDIT, 5}, .flags = NEEDS_SELECTION | FOLLOWS_TRAVEL)
COMMAND(ACTION_THINNER, command_thinner, TOPIC_SHAPE, "Thinner", "Make it thinner",
        .chord = {'<', 0}, .flags = NEEDS_SELECTION | COMMITS | REPEATS)
COMMAND(ACTION_THICKER, command_thicker, TOPIC_SHAPE, "Thicker", "Make it thicker",
        .chord = {'>', 0}, .flags = NEEDS_SELECTION | COMMITS | REPEATS)

COMMAND(ACTION_POSE_MODE, command_pose_mode, TOPIC_POSE, "Pose mode", "Pose mode: a drag bends limbs",
        .chord = {'P', WITH_SHIFT}, .menu = {MENU_POSE, 1}, .checked = is_posing)
COMMAND(ACTION_SOFT, command_soft, TOPIC_POSE, "Soft selection", "Soft selection: neighbours follow",
        .chord = {'O', WITH_SHIFT}, .menu = {MENU_POSE, 1}, .checked = is_soft)
COMMAND(ACTION_SELECT_LIMB, command_select_limb, TOPIC_POSE, "Select the limb", "Select a node's limb",
        .chord = {'L', WITH_SHIFT}, .menu = {MENU_POSE, 2}, .flags = NEEDS_SELECTION | COMMITS)
COMMAND(ACTION_SELECT_PATH, command_select_path, TOPIC_POSE, "Select the path", "Select the path between nodes",
        .chord = {'L', WITH_CTRL}, .menu = {MENU_POSE, 2}, .flags = NEEDS_SELECTION | COMMITS,
        .enabled = has_several_selected)
COMMAND(ACTION_PIN, command_pin, TOPIC_POSE, "Pin", "Pin or unpin a node",
        .chord = {'P', WITH_CTRL}, .menu = {MENU_POSE, 3}, .flags = NEEDS_SELECTION | COMMITS, .checked = is_pinned)
COMMAND(ACTION_SET_ROOT, command_set_root, TOPIC_POSE, "Set the root", "Make a node the root",
        .chord = {'R', WITH_CTRL}, .menu = {MENU_POSE, 3}, .flags = MODEL_ONLY | NEEDS_SELECTION | COMMITS)

COMMAND(ACTION_PLAY, command_play, TOPIC_ANIMATE, "Play", "Play or pause the clip",
        .chord = {' ', 0}, .menu = {MENU_POSE, 6}, .enabled = has_clips, .checked = is_playing)
COMMAND(ACTION_NEXT_POSE, command_next_pose, TOPIC_ANIMATE, "Next pose", "Show the next pose or key",
        .chord = {'.', 0}, .flags = REPEATS)
COMMAND(ACTION_PREVIOUS_POSE, command_previous_pose, TOPIC_ANIMATE, "Previous pose", "Show the previous one",
        .chord = {',', 0}, .flags = REPEATS)
COMMAND(ACTION_NEW_POSE, command_new_pose, TOPIC_ANIMATE, "New pose", .menu = {MENU_POSE, 4}, .enabled = has_nodes)
COMMAND(ACTION_COPY_POSE, command_copy_pose, TOPIC_ANIMATE, "Copy the pose", .menu = {MENU_POSE, 4},
        .enabled = is_posed)
COMMAND(ACTION_FLIP_POSE, command_flip_pose, TOPIC_ANIMATE, "Flip the pose", .menu = {MENU_POSE, 4},
        .enabled = is_posed)
COMMAND(ACTION_RESET_POSE, command_reset_pose, TOPIC_ANIMATE, "Reset", "Put the selection back at rest",
        .chord = {'0', 0}, .menu = {MENU_POSE, 4}, .enabled = is_posed)
COMMAND(ACTION_DELETE_POSE, command_delete_pose, TOPIC_ANIMATE, "Delete the pose", .menu = {MENU_POSE, 4},
        .enabled = edits_pose)
COMMAND(ACTION_SHOW_MODEL, command_show_model, TOPIC_ANIMATE, "Back to the model", "Go back to the model",
        .chord = {'/', 0}, .menu = {MENU_POSE, 5}, .enabled = is_posed)
COMMAND(ACTION_NEW_CLIP, command_new_clip, TOPIC_ANIMATE, "New clip", .menu = {MENU_POSE, 6}, .enabled = has_nodes)
COMMAND(ACTION_DELETE_CLIP, command_delete_clip, TOPIC_ANIMATE, "Delete the clip", .menu = {MENU_POSE, 6},
        .enabled = has_clips)

COMMAND(ACTION_SMOOTH, command_smooth, TOPIC_SCULPT, "Smooth", "Smooth a chain into a curve",
        .chord = {'S', WITH_SHIFT}, .menu = {MENU_SCULPT, 1}, .flags = NEEDS_SELECTION)
GESTURE(ACTION_FILLET, TRANSFORM_FILLET, TOPIC_SCULPT, "Round corners", "Round corners into arcs",
        .chord = {'B', WITH_CTRL}, .menu = {MENU_SCULPT, 1}, .flags = NEEDS_SELECTION | FOLLOWS_TRAVEL)
COMMAND(ACTION_RELAX, command_relax, TOPIC_SCULPT, "Relax", "Relax: even a chain out",
        .chord = {'E', WITH_SHIFT}, .menu = {MENU_SCULPT, 1}, .flags = NEEDS_SELECTION | COMMITS | REPEATS)
COMMAND(ACTION_DISSOLVE, command_dissolve, TOPIC_SCULPT, "Dissolve", "Dissolve a node",
        .chord = {'X', 0}, .menu = {MENU_SCULPT, 1}, .flags = NEEDS_SELECTION | COMMITS)
GESTURE(ACTION_PLACE, TRANSFORM_PLACE, TOPIC_SCULPT, "Add on the surface", "Add a node on the surface",
        .chord = {'A', 0}, .menu = {MENU_SCULPT, 2}, .enabled = has_nodes)
COMMAND(ACTION_OVER_SURFACE, command_over_surface, TOPIC_SCULPT, "Slide over the surface", "Slide over the surface",
        .chord = {'V', 0}, .menu = {MENU_SCULPT, 2}, .flags = NEEDS_SELECTION | FOLLOWS_TRAVEL)
GESTURE(ACTION_RING, TRANSFORM_RING, TOPIC_SCULPT, "Ring", "Add a ring",
        .chord = {'A', WITH_SHIFT}, .menu = {MENU_SCULPT, 3}, .flags = FOLLOWS_TRAVEL)
GESTURE(ACTION_ARC, TRANSFORM_ARC, TOPIC_SCULPT, "Arc", "Add an arc",
        .chord = {'A', WITH_CTRL | WITH_SHIFT}, .menu = {MENU_SCULPT, 3}, .flags = FOLLOWS_TRAVEL)
GESTURE(ACTION_REPEAT, TRANSFORM_REPEAT, TOPIC_SCULPT, "Repeat in a line", "Repeat along a line",
        .chord = {'D', WITH_CTRL}, .menu = {MENU_SCULPT, 3}, .flags = NEEDS_SELECTION | FOLLOWS_TRAVEL)
GESTURE(ACTION_REPEAT_AROUND, TRANSFORM_REPEAT_AROUND, TOPIC_SCULPT, "Repeat around", "Repeat about an axis",
        .chord = {'D', WITH_CTRL | WITH_SHIFT}, .menu = {MENU_SCULPT, 3}, .flags = NEEDS_SELECTION | FOLLOWS_TRAVEL)
COMMAND(ACTION_SYMMETRIZE, command_symmetrize, TOPIC_SCULPT, "Symmetrize", "Symmetrize about X = 0",
        .chord = {'Y', WITH_SHIFT}, .menu = {MENU_SCULPT, 4}, .flags = COMMITS, .enabled = has_nodes)
COMMAND(ACTION_FLIP, command_flip, TOPIC_SCULPT, "Flip", "Flip across X = 0",
        .chord = {'F', WITH_SHIFT}, .menu = {MENU_SCULPT, 4}, .flags = COMMITS, .enabled = has_nodes)

COMMAND(ACTION_SKETCH, command_sketch, TOPIC_DRAW, "Sketch", "Sketch: a drag draws a chain",
        .chord = {'Q', 0}, .menu = {MENU_SCULPT, 5}, .checked = has_pen)
COMMAND(ACTION_BRUSH, command_brush, TOPIC_DRAW, "Brush", "Brush: a drag paints",
        .chord = {'Q', WITH_SHIFT}, .menu = {MENU_SCULPT, 5}, .enabled = has_nodes, .checked = has_brush)
COMMAND(ACTION_PEN_SMALLER, command_pen_smaller, TOPIC_DRAW, "Smaller pen", "Make the pen or brush smaller",
        .chord = {'[', 0}, .flags = REPEATS | ANY_TIME)
COMMAND(ACTION_PEN_LARGER, command_pen_larger, TOPIC_DRAW, "Larger pen", "Make it larger",
        .chord = {']', 0}, .flags = REPEATS | ANY_TIME)
COMMAND(ACTION_EYEDROPPER, command_eyedropper, TOPIC_DRAW, "Eyedropper", "Take a colour from the shape",
        .chord = {'I', WITH_SHIFT}, .menu = {MENU_SCULPT, 5}, .enabled = has_nodes)
COMMAND(ACTION_FILL, command_fill, TOPIC_DRAW, "Fill", "Fill three nodes, or an outline",
        .chord = {'T', 0}, .menu = {MENU_SCULPT, 6}, .flags = NEEDS_SELECTION | COMMITS)
COMMAND(ACTION_WEB, command_web, TOPIC_DRAW, "Web", "Web: fill between limbs",
        .chord = {'W', WITH_SHIFT}, .menu = {MENU_SCULPT, 6}, .flags = NEEDS_SELECTION | COMMITS)

COMMAND(ACTION_GROUP, command_group, TOPIC_GROUPS, "Group", "Make a group of the selection",
        .chord = {'G', WITH_CTRL}, .menu = {MENU_PARTS, 1}, .flags = NEEDS_SELECTION)
COMMAND(ACTION_CUT, command_cut, TOPIC_GROUPS, "Make a cut", "Turn it into a cut",
        .chord = {'X', WITH_SHIFT}, .menu = {MENU_PARTS, 1}, .flags = NEEDS_SELECTION)
COMMAND(ACTION_PAINT, command_paint, TOPIC_GROUPS, "Make paint", "Turn it into paint",
        .chord = {'T', WITH_SHIFT}, .menu = {MENU_PARTS, 1}, .flags = NEEDS_SELECTION)
COMMAND(ACTION_CRISP, command_crisp, TOPIC_GROUPS, "Make crisp", "Turn it into a crisp part",
        .chord = {'C', WITH_SHIFT}, .menu = {MENU_PARTS, 1}, .flags = NEEDS_SELECTION)
COMMAND(ACTION_OWN_RADIUS, command_own_radius, TOPIC_GROUPS, "Own radius", "Give it a radius of its own",
        .chord = {'R', WITH_SHIFT}, .menu = {MENU_PARTS, 1}, .flags = NEEDS_SELECTION | COMMITS)
COMMAND(ACTION_SELECT_GROUP, command_select_group, TOPIC_GROUPS, "Select the group", "Select the active group",
        .chord = {'G', WITH_SHIFT}, .menu = {MENU_PARTS, 2}, .flags = IN_POSES)
COMMAND(ACTION_HIDE_GROUP, command_hide_group, TOPIC_GROUPS, "Hide the group", "Hide or show it",
        .chord = {'H', WITH_SHIFT}, .menu = {MENU_PARTS, 2}, .checked = is_group_hidden, .flags = IN_POSES)
COMMAND(ACTION_FLAT_BASE, command_flat_base, TOPIC_GROUPS, "Flat base", "Add a flat base",
        .chord = {'B', WITH_SHIFT}, .menu = {MENU_PARTS, 3}, .flags = COMMITS)

COMMAND(ACTION_LOCK_X, command_lock_x, TOPIC_GESTURE, "Lock X", "Keep to the X axis",
        .chord = {'X', 0}, .flags = DURING_GESTURE)
COMMAND(ACTION_LOCK_Y, command_lock_y, TOPIC_GESTURE, "Lock Y", "Keep to the Y axis",
        .chord = {'Y', 0}, .flags = DURING_GESTURE)
COMMAND(ACTION_LOCK_Z, command_lock_z, TOPIC_GESTURE, "Lock Z", "Keep to the Z axis",
        .chord = {'Z', 0}, .flags = DURING_GESTURE)
COMMAND(ACTION_SLIDE, command_slide, TOPIC_GESTURE, "Slide", "Slide along the segment's line",
        .chord = {'T', 0}, .flags = DURING_GESTURE)
COMMAND(ACTION_LOCK_SURFACE, command_lock_surface, TOPIC_GESTURE, "Surface", "Keep to the surface",
        .chord = {'V', 0}, .flags = DURING_GESTURE)
MOUSE(TOPIC_GESTURE, "Digits", "Type the amount")
COMMAND(ACTION_NEXT_VALUE, command_next_value, TOPIC_GESTURE, "Next value", "Type a pattern's size, or count",
        .chord = {KEY_TAB, 0}, .flags = DURING_GESTURE)
MOUSE(TOPIC_GESTURE, "Wheel", "Set a thickness, count or reach")
MOUSE(TOPIC_GESTURE, "Hold Ctrl", "Snap to nodes, lines or a grid")
COMMAND(ACTION_CONFIRM, command_confirm, TOPIC_GESTURE, "Confirm", "Finish, as a click does",
        .chord = {KEY_ENTER, 0}, .flags = DURING_GESTURE)
COMMAND(ACTION_CANCEL, command_cancel, TOPIC_GESTURE, "Cancel", "Cancel, as a right-click does",
        .chord = {KEY_ESCAPE, 0}, .flags = DURING_GESTURE)

MOUSE(TOPIC_VIEW, "Drag backdrop", "Orbit; so does a middle-drag")
MOUSE(TOPIC_VIEW, "Right-drag", "Pan; so does a Shift-drag")
MOUSE(TOPIC_VIEW, "Wheel", "Zoom toward the cursor")
COMMAND(ACTION_FRAME, command_frame, TOPIC_VIEW, "Frame", "Frame the selection, or all",
        .chord = {'F', 0}, .menu = {MENU_VIEW, 1})
COMMAND(ACTION_VIEW_FRONT, command_view_front, TOPIC_VIEW, "Front", "Look from the front",
        .chord = {'1', 0}, .menu = {MENU_VIEW, 1})
COMMAND(ACTION_VIEW_SIDE, command_view_side, TOPIC_VIEW, "Side", "Look along X, from the side",
        .chord = {'3', 0}, .menu = {MENU_VIEW, 1})
COMMAND(ACTION_VIEW_TOP, command_view_top, TOPIC_VIEW, "Top", "Look from the top",
        .chord = {'7', 0}, .menu = {MENU_VIEW, 1})
COMMAND(ACTION_VIEW_OPPOSITE, command_view_opposite, TOPIC_VIEW, "Opposite", "Look from the opposite side",
        .chord = {'9', 0}, .menu = {MENU_VIEW, 1})
COMMAND(ACTION_ORTHOGRAPHIC, command_orthographic, TOPIC_VIEW, "Orthographic", "Orthographic or perspective",
        .chord = {'5', 0}, .menu = {MENU_VIEW, 1}, .checked = is_orthographic)
COMMAND(ACTION_Z_UP, command_z_up, TOPIC_VIEW, "Z is up", "Take Z or Y as up",
        .chord = {'U', WITH_SHIFT}, .menu = {MENU_VIEW, 1}, .checked = is_z_up)
APP_COMMAND(ACTION_SUN, command_sun, TOPIC_VIEW, "Sun", "Show the sun, to drag it",
        .chord = {'U', 0}, .menu = {MENU_VIEW, 2}, .checked = shows_sun)

APP_COMMAND(ACTION_NEXT_CONTACT, command_next_contact, TOPIC_INSPECT, "Next", "Fly to the next contact or gap",
        .chord = {'N', 0}, .lends_key_to = ACTION_NEXT_GAP, .flags = MODEL_ONLY)
APP_COMMAND(ACTION_PREVIOUS_CONTACT, command_previous_contact, TOPIC_INSPECT, "Previous", "Fly to the previous one",
        .chord = {'N', WITH_SHIFT}, .lends_key_to = ACTION_PREVIOUS_GAP, .flags = MODEL_ONLY)
APP_COMMAND(ACTION_JOIN, command_join, TOPIC_INSPECT, "Join here", "Join the segments at a contact",
        .chord = {'J', 0}, .menu = {MENU_EDIT, 6}, .enabled = can_join, .lends_key_to = ACTION_JOIN_GAP,
        .flags = MODEL_ONLY)
APP_COMMAND(ACTION_NEXT_GAP, command_next_gap, TOPIC_INSPECT, "Next gap", .enabled = tours_gaps, .flags = MODEL_ONLY)
APP_COMMAND(ACTION_PREVIOUS_GAP, command_previous_gap, TOPIC_INSPECT, "Previous gap", .enabled = tours_gaps,
        .flags = MODEL_ONLY)
APP_COMMAND(ACTION_JOIN_GAP, command_join_gap, TOPIC_INSPECT, "Join the gap", .enabled = is_at_gap, .flags = MODEL_ONLY)
APP_COMMAND(ACTION_REPAIR, command_repair, TOPIC_INSPECT, "Repair all", "Join all that cross or overlap",
        .chord = {'J', WITH_SHIFT}, .menu = {MENU_EDIT, 6}, .enabled = can_repair, .flags = MODEL_ONLY)
COMMAND(ACTION_PROBE, command_probe, TOPIC_INSPECT, "Probe", "Probe the distance to a segment",
        .chord = {'P', 0}, .menu = {MENU_VIEW, 2}, .checked = shows_probe)
APP_COMMAND(ACTION_SKELETON, command_skeleton, TOPIC_INSPECT, "Skeleton", "Show the segments as lines",
        .chord = {'W', 0}, .menu = {MENU_VIEW, 3}, .checked = app_shows_skeleton)
APP_COMMAND(ACTION_SLICE, command_slice, TOPIC_INSPECT, "Slice", "Slice through the field",
        .chord = {'K', 0}, .menu = {MENU_VIEW, 2}, .checked = shows_slice)
APP_COMMAND(ACTION_HEAT_MAP, command_heat_map, TOPIC_INSPECT, "Heat map", "Heat map of march steps",
        .chord = {'H', 0}, .menu = {MENU_VIEW, 2}, .checked = shows_heat_map)
APP_COMMAND(ACTION_PANEL, command_panel, TOPIC_INSPECT, "Panel", "Hide or show the panel",
        .chord = {KEY_TAB, 0}, .menu = {MENU_VIEW, 3}, .checked = shows_panel)
APP_COMMAND(ACTION_HELP, command_help, TOPIC_INSPECT, "All controls", "Show all controls",
        .chord = {'?', 0}, .also = {KEY_F1, 0}, .flags = ANY_TIME)

APP_COMMAND(ACTION_NEW, command_new, TOPIC_FILE, "New", "Start an empty scene",
        .chord = {'N', WITH_CTRL}, .menu = {MENU_FILE, 1})
APP_COMMAND(ACTION_OPEN, command_open, TOPIC_FILE, "Open...", "Open; or drop files here",
        .chord = {'O', WITH_CTRL}, .menu = {MENU_FILE, 1})
APP_COMMAND(ACTION_ADD_FILE, command_add_file, TOPIC_FILE, "Add...", "Add a file, as a group",
        .chord = {'O', WITH_CTRL | WITH_SHIFT}, .menu = {MENU_FILE, 1})
APP_COMMAND(ACTION_SAVE, command_save, TOPIC_FILE, "Save", "Save",
        .chord = {'S', WITH_CTRL}, .menu = {MENU_FILE, 2})
APP_COMMAND(ACTION_SAVE_AS, command_save_as, TOPIC_FILE, "Save As...", "Save under another name",
        .chord = {'S', WITH_CTRL | WITH_SHIFT}, .menu = {MENU_FILE, 2})
APP_COMMAND(ACTION_SCREENSHOT, command_screenshot, TOPIC_FILE, "Screenshot...", "Save the picture as a PNG",
        .chord = {KEY_F12, 0}, .menu = {MENU_FILE, 2})
APP_COMMAND(ACTION_QUIT, command_quit, TOPIC_FILE, "Quit", "Quit",
        .chord = {'Q', WITH_CTRL}, .menu = {MENU_FILE, 3}, .flags = DESKTOP_ONLY)
// clang-format on

#undef COMMAND
#undef APP_COMMAND
#undef GESTURE
#undef MOUSE

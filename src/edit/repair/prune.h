// Removes short twigs. A twig runs from a tip, through no branch, to a fork or a soma.
#pragma once

#include "edit/history/history.h"

// Takes out the shortest twig again and again, within the open step, until none is shorter than `length`, and returns
// how many that was. The last twig at a fork becomes part of the branch that it continues, so branches keep their
// reach. Somata, roots, pieces with no fork, and cut and hidden groups stay.
size_t edit_prune(History *history, double length);

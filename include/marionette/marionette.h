/* Includes all public headers. docs/reference/building.md says which need the full library. */
#ifndef MARIONETTE_MARIONETTE_H
#define MARIONETTE_MARIONETTE_H

#include <marionette/avatar.h>
#include <marionette/bake.h>
#include <marionette/base.h>
#include <marionette/character.h>
#include <marionette/clip.h>
#include <marionette/cloth.h>
#include <marionette/compose.h>
#include <marionette/constraint.h>
#include <marionette/curve.h>
#include <marionette/edit.h>
#include <marionette/export.h>
#include <marionette/expression.h>
#include <marionette/film.h>
#include <marionette/gaze.h>
#include <marionette/humanoid.h>
#include <marionette/ik.h>
#include <marionette/job.h>
#include <marionette/load.h>
#include <marionette/machine.h>
#include <marionette/material.h>
#include <marionette/math.h>
#include <marionette/morph.h>
#include <marionette/package.h>
#include <marionette/packaging.h>
#include <marionette/pool.h>
#include <marionette/pose.h>
#include <marionette/ragdoll.h>
#include <marionette/render.h>
#include <marionette/retarget.h>
#include <marionette/rig.h>
#include <marionette/sample.h>
#include <marionette/secondary.h>
#include <marionette/shrink.h>
#include <marionette/skeleton.h>
#include <marionette/skin.h>
#include <marionette/spring.h>
#include <marionette/storage.h>
#include <marionette/take.h>

#endif

// Box2D 3.1 has no call that sets the friction,
// restitution or surface speed of one contact, but keeps them just after the contact's manifold.
#pragma once

#include <box2d/box2d.h>

#include "keel/result.hpp"

namespace keel::box2d3 {

/// Mirrors the members that follow the manifold in Box2D's record of a contact.
struct ContactSurface {
  float friction, restitution, rollingResistance, tangentSpeed;
};

/// `manifold` must be one that pre-solve was given for a contact, and not for a sweep.
void setContactSurface(b2Manifold& manifold, const ContactSurface& surface);

/// Fails with `Incompatible` unless the linked Box2D is 3.1 and has that layout, and the one in
/// trees.hpp. The first call creates a world, so the caller must hold the lock on Box2D's table of
/// worlds.
Result<> checkLibrary();

}  // namespace keel::box2d3

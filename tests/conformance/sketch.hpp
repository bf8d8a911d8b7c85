// A body's description that can be edited within an expression, so that a scene takes a line a
// body.
#pragma once

#include <type_traits>

#include "keel/body_desc.hpp"

namespace keel::conformance {

struct Sketch : BodyDesc {
  /// `ball().with(&BodyDesc::gravityScale, 0)`.
  template <class T>
  Sketch with(T BodyDesc::*field, const std::type_identity_t<T>& value) const {
    Sketch edited = *this;
    edited.*field = value;
    return edited;
  }

  /// Sets the field on every collider.
  template <class T>
  Sketch with(T ColliderDesc::*field, const std::type_identity_t<T>& value) const {
    Sketch edited = *this;
    for (ColliderDesc& collider : edited.colliders) collider.*field = value;
    return edited;
  }

  Sketch as(BodyType newType) const { return with(&BodyDesc::type, newType); }
  Sketch moving(Vec3 velocity) const { return with(&BodyDesc::linearVelocity, velocity); }
  Sketch spinning(float aboutZ) const { return with(&BodyDesc::angularVelocity, {0, 0, aboutZ}); }
  Sketch weightless() const { return with(&BodyDesc::gravityScale, 0); }
  Sketch sleepless() const { return with(&BodyDesc::canSleep, false); }
  Sketch asleep() const { return with(&BodyDesc::sleeping, true); }
  Sketch frictionless() const { return with(&ColliderDesc::friction, 0.0F); }
  Sketch derivingMass() const { return with(&BodyDesc::mass, std::nullopt); }

  Sketch plus(const ColliderDesc& collider) const {
    Sketch edited = *this;
    edited.colliders.push_back(collider);
    return edited;
  }
};

}  // namespace keel::conformance

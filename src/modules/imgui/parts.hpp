// Whole objects as plain data, to take out of a world and put into one.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "change.hpp"

namespace keel::detail::panel {

/// Every id in these is a key, a description's references too.
struct Parts {
  template <class Key, class Desc>
  struct Part {
    Key key;
    Desc desc;
  };

  struct Body {
    BodyId key;
    BodyDesc desc;
    std::vector<ColliderId> colliders;  ///< The key of each of the description's colliders.
    float mass{};  ///< The mass that it had, which it may have kept with nothing to derive it from.
  };

  /// A collider of a body that is not one of the parts.
  struct ExtraCollider {
    ColliderId key;
    ColliderDesc desc;
    BodyId body;
  };

  bool empty() const {
    return bodies.empty() && characters.empty() && colliders.empty() && joints.empty() &&
           fields.empty() && vehicles.empty();
  }

  std::vector<Body> bodies{};
  std::vector<Part<BodyId, CharacterDesc>> characters{};
  std::vector<ExtraCollider> colliders{};
  std::vector<Part<JointId, JointDesc>> joints{};
  std::vector<Part<FieldId, FieldDesc>> fields{};
  std::vector<VehicleDesc> vehicles{};
  std::vector<std::pair<BodyId, BodyId>> ignoredPairs{};
};

/// What the user has chosen to copy or delete, by key.
struct Chosen {
  std::vector<PanelSelection> objects{};
  ColliderId collider{};
  BodyId vehicle{};  ///< A chassis, for its vehicle alone.
};

/// Describes those of the chosen things that exist, and all that would be removed with them.
Parts describe(const Stage& stage, const Chosen& chosen);

/// Moves the parts, with the ends of their joints on the world.
void shift(Parts& parts, Vec3 by);

/// Adds all the parts or none, apart from those that belong to a body that is missing. Returns the
/// new id of each key.
Result<Aliases> addParts(Stage& stage, const Parts& parts);

/// Replaces each key in the parts with `keyFor(key)`.
template <class F>
void rekey(Parts& parts, const F& keyFor) {
  const auto replace = [&keyFor]<class Tag>(Id<Tag>& key) { key = keyFor(key); };
  for (Parts::Body& body : parts.bodies) {
    replace(body.key);
    for (ColliderId& collider : body.colliders) replace(collider);
  }
  for (auto& character : parts.characters) replace(character.key);
  for (auto& collider : parts.colliders) replace(collider.key), replace(collider.body);
  for (auto& joint : parts.joints)
    replace(joint.key), replace(joint.desc.bodyA), replace(joint.desc.bodyB);
  for (auto& field : parts.fields) replace(field.key);
  for (VehicleDesc& vehicle : parts.vehicles) replace(vehicle.chassis);
  for (auto& pair : parts.ignoredPairs) replace(pair.first), replace(pair.second);
}

/// Returns a setter that adds those of the parts that are missing.
Setter adding(const Stage& from, Parts parts);

/// Returns a setter that removes those of the parts that exist.
Setter removing(Parts parts);

}  // namespace keel::detail::panel

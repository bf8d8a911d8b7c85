// The sum of the force fields on one body.
#pragma once

#include "kinds/fields/laws.hpp"

namespace keel::detail {

class FieldLoad {
 public:
  /// The body must be dynamic.
  FieldLoad(World& world, BodyId body);

  /// Returns whether the field pushes the body.
  bool add(const FieldDesc& field);

  /// Returns the total force, in newtons. Together, drags and winds at most bring the body to their
  /// mean velocity.
  Vec3 force(float dt) const;

  /// Returns whether the body is at rest only in a lull: the field's push changes with time, by
  /// enough that it may move the body again. The field must be the last that was added.
  bool isInLull(const FieldDesc& field) const;

 private:
  double toSiMassOf(const FieldDesc& field) const;
  Vec3 kick() const;
  bool addWind(const WindField& wind, double toSi);
  bool addPush(const FieldDesc& field, Vec3 push, double toSi);

  World& world_;
  BodyId body_;
  float mass_;
  FieldSample sample_;
  Vec3 lastPush_;  // the value of the last law
  Vec3 push_;      // newtons
  Vec3 wind_;      // in the world's units: the winds' mean, weighted by their drag
  double drag_{};  // kilograms a second
};

}  // namespace keel::detail

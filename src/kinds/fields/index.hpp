// Finds the fields at a point, and the sleepers in a field, so that neither pays for the rest.
//
// Each index keeps a copy of the table that it was made from, which shares that table's pages. To
// catch up it compares the two. So it needs no word of edits, restores or shifts of the origin.
#pragma once

#include <cstdint>

#include "kinds/fields/kind.hpp"
#include "math/bounds_tree.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Returns whether the field may wake a sleeper that has not changed, in any step. Only the game's
/// own law can begin to push it with no edit.
bool looksAtAllSleepers(const FieldDesc& field);

/// Holds the enabled fields. Points and bounds are in metres.
class FieldIndex {
 public:
  void update(const World& world);

  bool anyWakes() const { return wakers_ > 0; }

  bool anyLooksAtAllSleepers() const { return customWakers_ > 0; }

  /// Returns whether a field that `looksAtAllSleepers` may reach into `bounds`.
  bool looksAtSleepersIn(const Bounds& bounds) const;

  /// Returns at least the fields that reach the point, in ascending id. Valid until the next call.
  const Vector<FieldId>& at(Vec3 point);

  /// Says that the next calls of `at` will be within `bounds`, so that one search can serve them
  /// all.
  void expectPointsIn(const Bounds& bounds);

  // Water is kept apart from all the above.

  bool anyWater() const { return !waters_.bounded.empty() || !waters_.everywhere.empty(); }

  /// False only if no water has been added or edited since the last step.
  bool mayHaveEditedWater(const State& state) const { return newestWaterEdit_ > state.stepCount; }

  /// Returns at least the waters that reach into `bounds`, in ascending id. Valid until the next
  /// call.
  const Vector<FieldId>& watersIn(const Bounds& bounds);

 private:
  struct Places {
    BoundsTree bounded;
    Vector<FieldId> everywhere;  // The fields with no volume, in ascending id.
  };

  Places& placesFor(const FieldDesc& field);
  void add(const World& world, const FieldRecord& field);
  void remove(const FieldRecord& field, bool keepsVolume);
  void count(const FieldRecord& field, int change);

  Table<FieldRecord> seen_;
  Places sampled_, waters_;
  Vector<FieldId> found_;
  Bounds
      searched_;  // Unless it is empty, `inSearched_` has every field with a volume that is there.
  Vector<FieldId> inSearched_;
  int wakers_{}, customWakers_{};
  std::uint64_t newestWaterEdit_{};
};

inline FieldIndex& fieldIndexOf(World& world) {
  return world.scratch.otherKinds.edit<FieldIndex>();
}

/// Holds the bounds, in metres, of the sleepers' centres of mass in each run of slots. The
/// bounds may miss a sleeper that is in the active list, whose record does not say where it is.
class SleeperIndex {
 public:
  void update(const World& world);

  /// Calls `visit(BodyId)` for the sleepers of each run whose bounds pass `test`.
  template <class Test, class F>
  void forEachIn(Test&& test, F&& visit) const {
    for (std::uint32_t run = 0; run < bounds_.size(); ++run) {
      if (!bounds_[run].empty() && test(bounds_[run]))
        forEachOfRun(run, [&visit](const BodyRecord& body) { visit(body.id); });
    }
  }

 private:
  static constexpr std::uint32_t kRunLength = 32;

  template <class F>
  void forEachOfRun(std::uint32_t run, F&& visit) const {
    for (std::uint32_t slot = run * kRunLength; slot < (run + 1) * kRunLength; ++slot) {
      const BodyRecord* body = seen_.inSlot(slot);
      if (body != nullptr && body->asleep) visit(*body);
    }
  }

  Table<BodyRecord> seen_;
  Vector<Bounds> bounds_;
  Vector<std::uint32_t> changed_;
};

}  // namespace keel::detail

// Where to draw bodies, so that a rollback does not make them jump.
//
// Each body has an offset from its true pose. When a rollback has caught up, the offset takes in
// the difference between the old pose and the new, and it then shrinks with every frame.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "keel/net/timeline.hpp"
#include "modules/net/identities.hpp"

namespace keel::net::detail {

class Smoother {
 public:
  Smoother(const PhysicsWorld& world, const Identities& identities, const TimelineOptions& options);

  void reset();

  /// Call these two around a restore. The identities must still be those of before it.
  void beforeRestore();
  void afterRestore(const RestoreReport& report, BodyId newest);

  /// Notes the motion of the frame that has just been simulated, which took `steps` steps.
  void record(std::uint64_t steps, bool isNew);

  /// Ends a rollback.
  void catchUp();

  Pose drawnPose(BodyId body, float alpha) const;

 private:
  // An offset's position is added to a pose's, and its rotation turns the body about its origin.
  struct Drawn {
    BodyId id{};
    Pose previous{}, current{};
    Pose offsetBefore{}, offset{};  // at the start of the last frame, and at its end
    std::uint64_t movedAt{};        // a value of `clock_`
    std::uint64_t keptUntil{};      // a value of `newFrames_`; 0 unless it is in `listed_`
    bool isNoted{};                 // this rollback has looked for its `shown`
    std::optional<Pose> shown{};    // where it was drawn before this rollback
  };

  Drawn& entryFor(BodyId id);
  void note(Drawn& drawn, const Pose& unmoved);
  void ease();

  const PhysicsWorld& world_;
  const Identities& identities_;
  float smoothing_, snapDistance_;
  std::uint64_t window_, clock_{1}, newFrames_{};
  bool correcting_{};
  BodyId newestKept_;  // newer bodies are spawns of this rollback
  std::vector<Drawn> bySlot_;
  std::vector<std::uint32_t> listed_;  // the slots that moved within the window, or have an offset
  std::vector<std::pair<std::uint64_t, Pose>> discarded_;  // an identity, and where it was drawn
};

}  // namespace keel::net::detail

#include "modules/net/smoother.hpp"

#include <algorithm>

namespace keel::net::detail {
namespace {

Pose offsetBy(const Pose& offset, const Pose& pose) {
  if (offset == Pose{}) return pose;
  return {pose.position + offset.position, normalized(offset.rotation * pose.rotation)};
}

Pose offsetBetween(const Pose& from, const Pose& to) {
  if (from == to) return {};
  return {to.position - from.position, normalized(to.rotation * inverse(from.rotation))};
}

}  // namespace

Smoother::Smoother(const PhysicsWorld& world, const Identities& identities,
                   const TimelineOptions& options)
    : world_(world),
      identities_(identities),
      smoothing_(options.smoothing),
      snapDistance_(options.snapDistance.value_or(world.fromSiLength(3))),
      window_(static_cast<std::uint64_t>(options.window)) {}

void Smoother::reset() {
  bySlot_.clear();
  listed_.clear();
  discarded_.clear();
  correcting_ = false;
}

Smoother::Drawn& Smoother::entryFor(BodyId id) {
  if (slotOf(id) >= bySlot_.size()) bySlot_.resize(std::size_t{slotOf(id)} + 1);
  Drawn& drawn = bySlot_[slotOf(id)];
  if (drawn.keptUntil == 0) listed_.push_back(slotOf(id));
  if (drawn.id != id) drawn = {.id = id};
  drawn.keptUntil = newFrames_ + window_ + 1;
  return drawn;
}

void Smoother::beforeRestore() {
  if (std::exchange(correcting_, true)) return;
  for (const std::uint32_t slot : listed_) {
    Drawn& drawn = bySlot_[slot];
    const RigidBodyView body = world_.body(drawn.id);
    drawn.isNoted = true;
    if (body.valid()) drawn.shown = offsetBy(drawn.offset, body.pose());
  }
}

void Smoother::afterRestore(const RestoreReport& report, BodyId newest) {
  clock_ += 2;  // so that no motion of the undone frames counts as the last frame's
  newestKept_ = newest;
  for (const BodyId id : report.discarded) {
    Drawn& drawn = entryFor(id);
    if (drawn.shown) discarded_.emplace_back(identities_.known(id), *drawn.shown);
    drawn = {.keptUntil = drawn.keptUntil};
  }
  for (const BodyId id : report.revived) entryFor(id).isNoted = true;
  std::ranges::sort(discarded_, {}, &std::pair<std::uint64_t, Pose>::first);
}

// A body that is not a spawn, and was not listed, lay still in all the frames that were undone.
void Smoother::note(Drawn& drawn, const Pose& unmoved) {
  drawn.isNoted = true;
  if (drawn.id <= newestKept_) {
    drawn.shown = unmoved;
    return;
  }
  const std::uint64_t identity = identities_.known(drawn.id);
  const auto found =
      std::ranges::lower_bound(discarded_, identity, {}, &std::pair<std::uint64_t, Pose>::first);
  if (found != discarded_.end() && found->first == identity) drawn.shown = found->second;
}

void Smoother::record(std::uint64_t steps, bool isNew) {
  ++clock_;
  if (isNew) ease();
  if (steps == 0) return;
  for (const MovedBody& moved : world_.movedBodies()) {
    Drawn& drawn = entryFor(moved.body);
    if (correcting_ && !drawn.isNoted) note(drawn, moved.previous);
    drawn.previous = steps > 1 && drawn.movedAt + 1 == clock_ ? drawn.current : moved.previous;
    drawn.current = moved.current;
    drawn.movedAt = clock_;
  }
}

void Smoother::ease() {
  constexpr float kUnseen = 1e-4F;  // metres, or about as many half radians
  ++newFrames_;
  std::erase_if(listed_, [this](std::uint32_t slot) {
    Drawn& drawn = bySlot_[slot];
    drawn.offsetBefore = drawn.offset;
    if (drawn.offset != Pose{}) {
      drawn.offset = interpolate({}, drawn.offset, smoothing_);
      const auto [x, y, z, w] = drawn.offset.rotation;
      if (world_.toSiLength(length(drawn.offset.position)) + length({x, y, z}) < kUnseen)
        drawn.offset = {};
      return false;
    }
    if (drawn.keptUntil > newFrames_) return false;
    drawn.keptUntil = 0;
    return true;
  });
}

void Smoother::catchUp() {
  for (const std::uint32_t slot : listed_) {
    Drawn& drawn = bySlot_[slot];
    const std::optional<Pose> shown = std::exchange(drawn.shown, std::nullopt);
    drawn.isNoted = false;
    const RigidBodyView body = world_.body(drawn.id);
    if (!shown || !body.valid() || smoothing_ == 0) continue;
    const Pose offset = offsetBetween(body.pose(), *shown);
    if (length(offset.position) > snapDistance_) {
      drawn.offsetBefore = drawn.offset = {};
    } else if (offset != drawn.offset) {
      drawn.offsetBefore = offsetBy(offsetBetween(drawn.offset, offset), drawn.offsetBefore);
      drawn.offset = offset;
    }
  }
  discarded_.clear();
  correcting_ = false;
}

Pose Smoother::drawnPose(BodyId body, float alpha) const {
  const Pose pose = world_.body(body).pose();
  if (slotOf(body) >= bySlot_.size() || bySlot_[slotOf(body)].id != body) return pose;
  const Drawn& drawn = bySlot_[slotOf(body)];
  const bool hasMoved = drawn.movedAt == clock_;
  if (hasMoved && drawn.current != pose) return pose;  // it was teleported after the step
  return interpolate(offsetBy(drawn.offsetBefore, hasMoved ? drawn.previous : pose),
                     offsetBy(drawn.offset, pose), std::clamp(alpha, 0.0F, 1.0F));
}

}  // namespace keel::net::detail

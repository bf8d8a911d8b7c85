// The Snapshot value, and taking one.

#include "core/access.hpp"
#include "snapshot/snapshots.hpp"
#include "snapshot/state_hash.hpp"
#include "support/sole_owner.hpp"

namespace keel {
namespace detail {

SnapshotData& SnapshotAccess::overwrite(Snapshot& snapshot) {
  if (!isSoleOwner(snapshot.data_)) snapshot.data_ = std::make_shared<SnapshotData>();
  return *snapshot.data_;
}

void captureInto(World& world, SnapshotData& data) {
  rehashTables(
      world);  // so that shared pages are never written to, and a restore brings hashes back
  data.state = world.state;
  data.origin = world.configuration;
  data.image.reset();
  data.hasSolverPart = world.solverState != nullptr;
  if (data.hasSolverPart) {
    world.solverState->saveState(data.solverPart);
  } else {
    data.solverPart.clear();
  }
}

Result<> captureSnapshot(World& world, Snapshot& snapshot, const char* call) {
  Checker check(call);
  if (checkIdle(world, check) && checkCanWrite(world, check)) {
    captureInto(world, SnapshotAccess::overwrite(snapshot));
  }
  return conclude(world, check);
}

}  // namespace detail

std::uint64_t Snapshot::stepCount() const {
  if (empty()) return 0;
  return data_->image ? data_->image->stepCount : data_->state.stepCount;
}

std::uint64_t Snapshot::stateHash() const {
  if (empty()) return 0;
  return data_->image ? data_->image->stateHash : hashOf(data_->state);
}

std::string_view Snapshot::adapterName() const {
  return empty() ? std::string_view() : data_->configuration().adapter;
}

std::string_view Snapshot::adapterVersion() const {
  return empty() ? std::string_view() : data_->configuration().adapterVersion;
}

std::size_t Snapshot::memoryBeyond(const Snapshot& other) const {
  using detail::bytesOf;
  if (empty() || data_ == other.data_) return 0;
  const std::size_t own = sizeof(detail::SnapshotData) + bytesOf(data_->solverPart);
  if (const auto& image = data_->image) {
    return own + bytesOf(image->bodies) + bytesOf(image->colliders) + bytesOf(image->joints) +
           bytesOf(image->contacts);
  }
  const detail::State nothing;
  const detail::State& a = data_->state;
  const detail::State& b = other.empty() ? nothing : other.data_->state;
  return own + a.bodies.bytesBeyond(b.bodies) + a.colliders.bytesBeyond(b.colliders) +
         a.joints.bytesBeyond(b.joints) + a.materials.bytesBeyond(b.materials) +
         a.fields.bytesBeyond(b.fields) + a.characters.bytesBeyond(b.characters) +
         a.contacts.bytesBeyond(b.contacts) + a.triggers.bytesBeyond(b.triggers) +
         a.active.bytes() + a.commands.bytes() + a.tickMoves.bytes() + bytesOf(a.edited);
}

WorldOptions Snapshot::options() const {
  if (empty()) return {};
  WorldOptions options = optionsFor(data_->configuration());
  options.gravity = data_->image ? data_->image->gravity : data_->state.gameGravity;
  return options;
}

}  // namespace keel

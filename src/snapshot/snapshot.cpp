// The Snapshot value, and taking one.

#include <cstring>

#include "core/access.hpp"
#include "kinds/joints/position.hpp"
#include "snapshot/snapshots.hpp"
#include "snapshot/state_hash.hpp"
#include "support/sole_owner.hpp"

namespace keel {
namespace detail {

SnapshotData& SnapshotAccess::overwrite(Snapshot& snapshot) {
  if (!isSoleOwner(snapshot.data_)) snapshot.data_ = makeShared<SnapshotData>();
  return *snapshot.data_;
}

void captureInto(World& world, SnapshotData& data, Restore mode) {
  // Hashing first means that shared pages are never written to, and a restore brings hashes back.
  rehashTables(world);
  data.state = world.state;
  data.origin = world.configuration;
  data.image.reset();
  data.hasSolverPart = world.solverState != nullptr && mode == Restore::Exact;
  if (data.hasSolverPart) {
    std::vector<std::byte>& saved = world.scratch.solverPart;
    world.solverState->saveState(saved);
    if (saved.size() > data.solverPart.capacity())
      data.solverPart.reserve(saved.size() + saved.size() / 8);
    data.solverPart.resize(saved.size());
    if (!saved.empty()) std::memcpy(data.solverPart.data(), saved.data(), saved.size());
  } else {
    data.solverPart.clear();
  }
}

const State* requireOwnState(const World& world, const Snapshot& snapshot, Field field,
                             Checker& check) {
  const SnapshotData* data = SnapshotAccess::read(snapshot);
  if (data != nullptr && !data->image && data->origin == world.configuration) return &data->state;
  check.invalid(field,
                "is empty, was read from bytes or is another world's; it must be a "
                "snapshot that this world took");
  return nullptr;
}

}  // namespace detail

namespace {

Result<> capture(detail::World& world, Snapshot& snapshot, Restore mode, const char* call) {
  detail::Checker check(call);
  if (checkIdle(world, check) && checkCanWrite(world, check) &&
      check.enumerator("mode", mode, Restore::Incremental)) {
    const detail::Zone zone(world.profiler, "keel::captureSnapshot");
    captureInto(world, detail::SnapshotAccess::overwrite(snapshot), mode);
  }
  return conclude(world, check);
}

}  // namespace

Result<Snapshot> PhysicsWorld::createSnapshot(Restore mode) const {
  Snapshot snapshot;
  const Result<> captured = capture(detail::worldOf(*this), snapshot, mode, "createSnapshot");
  if (!captured) return captured.error();
  return snapshot;
}

Result<> PhysicsWorld::captureSnapshot(Snapshot& reused, Restore mode) const {
  return capture(detail::worldOf(*this), reused, mode, "captureSnapshot");
}

std::uint64_t Snapshot::stepCount() const {
  if (empty()) return 0;
  return data_->image ? data_->image->globals.stepCount : data_->state.stepCount;
}

std::uint64_t Snapshot::stateHash() const {
  if (empty()) return 0;
  return data_->image ? data_->image->stateHash : hashOf(data_->state);
}

std::optional<SavedMotion> Snapshot::motionOf(BodyId body) const {
  const detail::BodyRecord* record =
      empty() || data_->image ? nullptr : data_->state.bodies.find(body);
  if (record == nullptr) return {};
  const detail::Motion& motion = data_->state.motionOf(*record);
  return SavedMotion{motion.gamePose(), motion.gameLinear, motion.angular};
}

std::optional<float> Snapshot::positionOf(JointId joint) const {
  const detail::JointRecord* record =
      empty() || data_->image ? nullptr : data_->state.joints.find(joint);
  if (record == nullptr) return {};
  return detail::positionOf(data_->state, *record) / record->spec->toSolver;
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
  const detail::State nothing;
  const detail::State& state = data_->state;
  const detail::State& shared = other.empty() ? nothing : other.data_->state;
  std::size_t bytes = sizeof(detail::SnapshotData) + bytesOf(data_->solverPart);
  detail::AllKinds::forEach([&](auto kind) {
    bytes += data_->image ? bytesOf(data_->image->of(kind).objects)
                          : kind.table(state).bytesBeyond(kind.table(shared)) +
                                kind.extraStateBytes(state, shared);
  });
  return bytes;
}

WorldOptions Snapshot::options() const {
  if (empty()) return {};
  WorldOptions options = optionsFor(data_->configuration());
  copyToOptions(data_->image ? data_->image->globals : data_->state, options);
  return options;
}

}  // namespace keel

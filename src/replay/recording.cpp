#include "replay/recording.hpp"

#include "core/access.hpp"
#include "replay/writes.hpp"
#include "snapshot/snapshot_codec.hpp"
#include "snapshot/state_hash.hpp"

namespace keel {
namespace detail {

Recording::Recording(World& world, RecorderOptions options)
    : world_(&world), options_(std::move(options)) {
  addKeyframe();
  flush(world);
  world.journal = this;
}

void Recording::addChunk(ChunkKind kind, std::span<const std::byte> payload) {
  if (const std::vector<std::byte> definitions = catalog_.takeDefinitions(); !definitions.empty()) {
    chunks_.add({ChunkKind::Definitions, definitions});
  }
  chunks_.add({kind, payload});
}

void Recording::addKeyframe() {
  captureInto(*world_, keyframe_);
  ByteWriter out(payload_);
  encodeSnapshot(keyframe_, out, catalog_);
  addChunk(ChunkKind::Keyframe, out.written());
}

void Recording::flush(World& world) {
  if (!options_.sink) return;
  const ReadOnlyScope reading(world);
  options_.sink(bytes_);
  bytes_.clear();
}

void Recording::addRestore(const SnapshotData& data, const RestoreOptions& options) {
  ByteWriter out(writes_, writes_.size());
  Encoder(out, &catalog_)(kRestoreTag, options);
  encodeSnapshot(data, out, catalog_);
}

void Recording::addStep(float dt) {
  World& world = *world_;
  const State& state = world.state;
  rehashTables(world);
  {
    ByteWriter out(payload_);
    const ReplayStep step{state.stepCount, hashOf(state), state.geometryRevision, dt};
    Encoder(out, &catalog_)(step, world.contactHook.name);
    out.putBytes(writes_);
    writes_.clear();
    addChunk(ChunkKind::Step, out.written());
  }
  const std::uint32_t interval = options_.keyframeInterval;
  if (interval > 0 && ++steps_ % interval == 0 && !world.failure) addKeyframe();
  flush(world);
}

void Recording::finish() {
  if (finished()) return;
  World& world = *std::exchange(world_, nullptr);
  world.journal = nullptr;
  keyframe_ = {};
  addChunk(ChunkKind::End, writes_);
  flush(world);
}

}  // namespace detail

Result<Recorder> Recorder::start(PhysicsWorld& world, RecorderOptions options) {
  detail::World& inner = detail::worldOf(world);
  detail::Checker check("Recorder::start");
  if (checkIdle(inner, check) && checkCanWrite(inner, check) && inner.journal != nullptr) {
    check.refuse(ErrorCode::InvalidState, {}, "the world is already being recorded");
  }
  if (const Result<> ready = conclude(inner, check); !ready) return ready.error();
  return Recorder(std::make_unique<detail::Recording>(inner, std::move(options)));
}

Recorder::Recorder(std::unique_ptr<detail::Recording> recording)
    : recording_(std::move(recording)) {}
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::stop() {
  if (recording_) recording_->finish();
}

bool Recorder::recording() const { return recording_ && !recording_->finished(); }

std::span<const std::byte> Recorder::bytes() const {
  return recording_ ? recording_->bytes() : std::span<const std::byte>();
}

}  // namespace keel

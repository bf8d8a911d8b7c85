#include "replay/recording.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/access.hpp"
#include "replay/stored_step.hpp"
#include "replay/writes.hpp"
#include "snapshot/snapshot_codec.hpp"
#include "snapshot/state_hash.hpp"

namespace keel {
namespace detail {

Recording::Recording(World& world, RecorderOptions options)
    : world_(&world), options_(std::move(options)) {
  SnapshotData start;
  captureInto(world, start);
  {
    ByteWriter out(payload_);
    keyframes_.writeWhole(start, out, catalog_);
    catalog_.padFor(pointsToBuild(imageOf(start.state, *start.origin)), out.size());
    addChunk(ChunkKind::Keyframe, out.written());
  }
  flush(world);
  releaseSpareMemory();
  world.journal = this;
  if (!status_) leaveWorld();
}

void Recording::addChunk(ChunkKind kind, std::span<const std::byte> payload) {
  const std::vector<std::byte> definitions = catalog_.takeDefinitions();
  if (const std::size_t size = std::max(definitions.size(), payload.size());
      size > Chunk::kMaxPayload) {
    status_ = Error{ErrorCode::LimitExceeded,
                    fmt::format("a step or a keyframe takes {} bytes; it may take at most {}", size,
                                Chunk::kMaxPayload)};
  }
  if (!status_) return;
  if (!definitions.empty()) chunks_.add({ChunkKind::Definitions, definitions});
  chunks_.add({kind, payload});
}

void Recording::addKeyframe() {
  SnapshotData data;
  captureInto(*world_, data);
  if (!keyframes_.needsNewBase()) {
    ByteWriter out(payload_);
    keyframes_.writeChanges(data, out, catalog_);
    if (!keyframes_.needsNewBase()) return addChunk(ChunkKind::DeltaKeyframe, out.written());
  }
  ByteWriter out(payload_);
  keyframes_.writeWhole(data, out, catalog_);
  addChunk(ChunkKind::Keyframe, out.written());
}

void Recording::flush(World& world) {
  if (!options_.sink && !options_.checkedSink) return;
  const ReadOnlyScope reading(world);
  if (options_.sink) {
    options_.sink(bytes_);
  } else if (Result<> taken = options_.checkedSink(bytes_); !taken) {
    status_ = std::move(taken);
  }
  bytes_.clear();
}

// A buffer that a level passed through does not stay that large, and the catalog does not go on
// remembering shapes that have long gone.
void Recording::releaseSpareMemory() {
  constexpr std::size_t kLargestKept = std::size_t{1} << 20;
  constexpr std::size_t kSpareShapes = 4096;
  payload_.clear();
  for (std::vector<std::byte>* buffer : {&bytes_, &payload_, &writes_}) {
    if (buffer->empty() && buffer->capacity() > kLargestKept) buffer->shrink_to_fit();
  }
  catalog_.forgetShapesPast(2 * std::size_t{world_->state.colliders.size()} + kSpareShapes);
}

World& Recording::leaveWorld() {
  World& world = *std::exchange(world_, nullptr);
  world.journal = nullptr;
  keyframes_ = {};
  return world;
}

Error Recording::describeFailure(const World& world) const {
  return {status_.error().code, fmt::format("Recorder: the recording has ended, at step {}: {}",
                                            world.state.stepCount, status_.error().message)};
}

// A snapshot that was read from bytes shares no pages with the base, and is written whole.
void Recording::addRestore(const SnapshotData& data, const RestoreOptions& options) {
  ByteWriter out(writes_, writes_.size());
  const bool asChanges = !data.image;
  Encoder(out, &catalog_)(kRestoreTag, options, asChanges);
  if (asChanges) {
    keyframes_.writeChanges(data, out, catalog_);
  } else {
    encodeSnapshot(*data.image, data, out, catalog_);
  }
}

void Recording::addStep(float dt) {
  World& world = *world_;
  const State& state = world.state;
  rehashTables(world);
  {
    ByteWriter out(payload_);
    Encoder encode(out, &catalog_);
    const ReplayStep step{state.stepCount, hashOf(state), state.geometryRevision, dt};
    writeStep(step, std::exchange(lastStep_, step), world.contactHook.name, encode);
    out.putBytes(writes_);
    writes_.clear();
    addChunk(ChunkKind::Step, out.written());
  }

  // Restores are changes from the base too, so they may need a new one before a keyframe is due.
  const std::uint32_t interval = options_.keyframeInterval;
  if (interval > 0 && (++steps_ % interval == 0 || keyframes_.needsNewBase()) && !world.failure)
    addKeyframe();
  flush(world);
  releaseSpareMemory();
  if (status_) return;

  // The diagnostic is sent once the step is over, so the game may answer it by dropping the
  // recorder.
  Error failure = describeFailure(world);
  leaveWorld().diagnostics.queue(Severity::Error, failure.code, std::move(failure.message));
}

void Recording::finish() {
  if (finished()) return;
  World& world = leaveWorld();
  addChunk(ChunkKind::End, writes_);
  flush(world);
  if (!status_) world.diagnostics.report(describeFailure(world));
}

}  // namespace detail

Result<Recorder> Recorder::start(PhysicsWorld& world, RecorderOptions options) {
  detail::World& inner = detail::worldOf(world);
  detail::Checker check("Recorder::start");
  if (checkIdle(inner, check) && checkCanWrite(inner, check) && inner.journal != nullptr) {
    check.refuse(ErrorCode::InvalidState, {}, "the world is already being recorded");
  }
  if (options.sink && options.checkedSink)
    check.invalid("checkedSink", "is set, and so is sink; only one of them may be");
  std::unique_ptr<detail::Recording> recording;
  if (check.ok()) {
    recording = std::make_unique<detail::Recording>(inner, std::move(options));
    if (!recording->status()) check.refuseAs(recording->status().error());
  }
  if (const Result<> started = conclude(inner, check); !started) return started.error();
  return Recorder(std::move(recording));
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

Result<> Recorder::status() const { return recording_ ? recording_->status() : Result<>(); }

std::span<const std::byte> Recorder::bytes() const {
  return recording_ ? recording_->bytes() : std::span<const std::byte>();
}

}  // namespace keel

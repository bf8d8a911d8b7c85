// Opening a replay. One pass checks every seal; writes and keyframes are decoded when played.
#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "replay/replay_data.hpp"
#include "snapshot/snapshot_codec.hpp"

namespace keel {
namespace detail {
namespace {

class Indexer {
 public:
  Indexer(ReplayData& data, Checker& check) : data_(data), check_(check) {}

  void run() {
    ChunkReader header(data_.bytes);
    if (const std::optional<std::uint32_t> version = header.readHeader(check_)) {
      data_.definitions.version = *version;
      readChunks(data_.cursorAt({header.address()}));
    }
    if (!started()) {
      check_.refuse(ErrorCode::CorruptData, {},
                    "it is truncated, at {} bytes, within its starting snapshot",
                    data_.bytes.source.size);
    }
  }

 private:
  bool started() const { return !data_.start.empty(); }

  void readChunks(ReplayCursor cursor) {
    while (const std::optional<ReplayEntry> entry = cursor.next(check_)) {
      const ReplayPlace& place = cursor.place();
      if (entry->kind == ChunkKind::End) return end(place);
      if (entry->kind == ChunkKind::Keyframe && !started()) readStart(entry->contents, place);
      noteNames(*entry);
      if (started()) {
        data_.places.offer(place);
        data_.length = place.position;
      } else {
        Vector<Shape>& shapes = data_.definitions.shapes;
        shapes.insert(shapes.end(), entry->definitions.shapes.begin(),
                      entry->definitions.shapes.end());
      }
    }
  }

  void readStart(std::span<const std::byte> contents, const ReplayPlace& after) {
    ByteReader in(contents);
    Snapshot start = readKeyframe(in, data_.definitions);
    if (!in.finished()) {
      check_.refuse(ErrorCode::CorruptData, {},
                    "its seals are right, but its starting snapshot is malformed");
      return;
    }
    SnapshotAccess::overwrite(start).storedBytes = after.next.offset;
    data_.start = std::move(start);
  }

  void noteNames(const ReplayEntry& entry) {
    if (!entry.hook.empty() && hooks_.insert(entry.hook).second) data_.hooks.push_back(entry.hook);
    for (const std::string& law : entry.definitions.laws) {
      if (laws_.insert(law).second) data_.definitions.laws.push_back(law);
    }
  }

  void end(const ReplayPlace& after) {
    data_.complete = true;
    if (after.next.offset < data_.bytes.source.size)
      check_.refuse(ErrorCode::CorruptData, {}, "it is too long: there are bytes after its end");
  }

  ReplayData& data_;
  Checker& check_;
  std::set<std::string> hooks_, laws_;
};

Result<std::shared_ptr<const ReplayData>> openReplay(ReplaySource source, const char* call) {
  Checker check(call);
  auto data = makeShared<ReplayData>();
  data->bytes.source = std::move(source);
  if (data->bytes.source.read) {
    Indexer(*data, check).run();
  } else {
    check.invalid("read", "is empty; it must be a function");
  }
  if (!check.ok()) return check.error();
  return {std::move(data)};
}

}  // namespace
}  // namespace detail

Result<Replay> Replay::open(ReplaySource source) {
  auto data = detail::openReplay(std::move(source), "Replay::open");
  return data ? Result<Replay>(Replay(*std::move(data))) : data.error();
}

// The bytes are copied only once they have passed, so a refusal allocates little.
Result<Replay> Replay::fromBytes(std::span<const std::byte> bytes) {
  struct Held {
    std::span<const std::byte> bytes;
    detail::Vector<std::byte> copy;
  };
  const auto held = detail::makeShared<Held>(Held{bytes, {}});
  const auto read = [held](std::uint64_t offset, std::span<std::byte> into) {
    const auto wanted = held->bytes.subspan(static_cast<std::size_t>(offset), into.size());
    std::copy(wanted.begin(), wanted.end(), into.begin());
    return Result<>();
  };
  auto data = detail::openReplay({bytes.size(), read}, "Replay::fromBytes");
  if (!data) return data.error();
  held->copy.assign(bytes.begin(), bytes.end());
  held->bytes = held->copy;
  return Replay(*std::move(data));
}

bool Replay::recognizes(std::span<const std::byte> bytes) {
  const auto magic = std::as_bytes(std::span(detail::kReplayMagic));
  return bytes.size() >= magic.size() && std::ranges::equal(bytes.first(magic.size()), magic);
}

Replay::Replay(std::shared_ptr<const detail::ReplayData> data) : data_(std::move(data)) {}

const Snapshot& Replay::start() const { return data_->start; }
std::size_t Replay::length() const { return data_->length; }

Result<> Replay::forEachStep(const std::function<bool(const ReplayStep&)>& visit) const {
  detail::Checker check("Replay::forEachStep");
  detail::ReplayCursor cursor = data_->cursorAt(data_->places.first());
  while (cursor.place().position < length()) {
    const std::optional<detail::ReplayEntry> entry = cursor.expectNext(check);
    if (!entry) return check.error();
    if (entry->kind == detail::ChunkKind::Step && !visit(cursor.place().lastStep)) break;
  }
  return {};
}

std::span<const ReplayStep> Replay::steps() const {
  std::call_once(data_->listedSteps, [this] {
    data_->steps.reserve(length());
    std::ignore = forEachStep([this](const ReplayStep& step) {
      data_->steps.push_back(step);
      return true;
    });
  });
  return data_->steps;
}

bool Replay::complete() const { return data_->complete; }
bool Replay::fromEarlierRelease() const {
  return data_->definitions.version < detail::kFormatVersion;
}
std::span<const std::string> Replay::contactHooks() const { return data_->hooks; }
std::span<const std::string> Replay::fieldLaws() const { return data_->definitions.laws; }

}  // namespace keel

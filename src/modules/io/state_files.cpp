#include "keel/io/state_files.hpp"

#include <array>
#include <fstream>
#include <utility>

#include "modules/io/files.hpp"

namespace keel::io {
namespace {

template <class Value, class Parse>
Result<Value> readAs(const std::filesystem::path& file, std::size_t most, const char* what,
                     Parse&& parse) {
  const Result<std::string> bytes = detail::readFile(file, most, what);
  Result<Value> value =
      bytes ? parse(std::as_bytes(std::span(*bytes))) : Result<Value>(bytes.error());
  return value ? std::move(value) : detail::inFile(file, value.error());
}

Result<StateFile> parseEither(std::span<const std::byte> bytes) {
  if (Replay::recognizes(bytes)) {
    const Result<Replay> replay = Replay::fromBytes(bytes);
    return replay ? Result<StateFile>(StateFile{.replay = *replay}) : replay.error();
  }
  const Result<Snapshot> snapshot = Snapshot::fromBytes(bytes);
  return snapshot ? Result<StateFile>(StateFile{.snapshot = *snapshot}) : snapshot.error();
}

Result<Replay> streamReplay(const std::filesystem::path& file, std::uintmax_t size) {
  auto stream = std::make_shared<std::ifstream>(file, std::ios::binary);
  if (!*stream) return detail::inFile(file, detail::unreadable());
  const auto read = [stream](std::uint64_t offset, std::span<std::byte> into) -> Result<> {
    stream->clear();
    stream->seekg(static_cast<std::streamoff>(offset));
    if (stream->read(reinterpret_cast<char*>(into.data()), std::ssize(into))) return {};
    return stream->eof() ? Error{ErrorCode::CorruptData, "it is shorter than when it was opened"}
                         : detail::unreadable();
  };
  const Result<Replay> replay = Replay::open({size, read});
  return replay ? replay : detail::inFile(file, replay.error());
}

}  // namespace

Result<> writeSnapshot(const Path& file, const Snapshot& snapshot) {
  if (snapshot.empty())
    return detail::inFile(file.get(), {ErrorCode::InvalidArgument, "the snapshot is empty"});
  const std::vector<std::byte> bytes = snapshot.toBytes();
  if (bytes.size() > Snapshot::kMaxBytes)
    return detail::inFile(file.get(), detail::tooLarge("snapshot", Snapshot::kMaxBytes));
  return detail::replaceFile(file.get(), bytes);
}

Result<Snapshot> readSnapshot(const Path& file) {
  return readAs<Snapshot>(file.get(), Snapshot::kMaxBytes, "snapshot", Snapshot::fromBytes);
}

Result<Replay> readReplay(const Path& file) {
  if (const auto size = detail::sizeOfFile(file.get())) return streamReplay(file.get(), *size);
  return readAs<Replay>(file.get(), Replay::kMaxBytes, "replay", Replay::fromBytes);
}

bool isReplayFile(const Path& file) {
  std::array<char, 8> start{};
  std::ifstream(file.get(), std::ios::binary).read(start.data(), start.size());
  return Replay::recognizes(std::as_bytes(std::span(start)));
}

Result<StateFile> readStateFile(const Path& file) {
  if (const auto size = detail::sizeOfFile(file.get()); size && isReplayFile(file)) {
    const Result<Replay> replay = streamReplay(file.get(), *size);
    return replay ? Result<StateFile>(StateFile{.replay = *replay}) : replay.error();
  }
  return readAs<StateFile>(file.get(), Replay::kMaxBytes, "file", parseEither);
}

Result<FileRecorder> FileRecorder::start(PhysicsWorld& world, const Path& file,
                                         const FileRecorderOptions& options) {
  auto replacement = std::make_unique<detail::Replacement>(file.get());
  if (const Result<> opened = replacement->status(); !opened) return opened.error();
  const auto sink = [to = replacement.get()](std::span<const std::byte> bytes) {
    return to->append(bytes);
  };
  Result<Recorder> recorder =
      Recorder::start(world, {.keyframeInterval = options.keyframeInterval, .checkedSink = sink});
  if (!recorder) return recorder.error();
  replacement->keepOnFailure();
  return FileRecorder(std::move(replacement), *std::move(recorder));
}

FileRecorder::FileRecorder(std::unique_ptr<detail::Replacement> file, Recorder recorder)
    : file_(std::move(file)), recorder_(std::move(recorder)) {}

FileRecorder::FileRecorder(FileRecorder&& other) noexcept = default;

FileRecorder& FileRecorder::operator=(FileRecorder&& other) noexcept {
  if (this == &other) return *this;
  finish();
  file_ = std::move(other.file_);
  recorder_ = std::move(other.recorder_);
  return *this;
}

FileRecorder::~FileRecorder() { finish(); }

Result<> FileRecorder::status() const { return recorder_.status(); }

Result<> FileRecorder::finish() {
  const std::unique_ptr<detail::Replacement> file = std::move(file_);
  if (!file) return {};
  recorder_.stop();
  const Result<> recorded = recorder_.status();
  return recorded ? file->commit() : recorded;
}

}  // namespace keel::io

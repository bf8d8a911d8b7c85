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

}  // namespace

Result<> writeSnapshot(const std::filesystem::path& file, const Snapshot& snapshot) {
  if (snapshot.empty())
    return detail::inFile(file, {ErrorCode::InvalidArgument, "the snapshot is empty"});
  detail::Replacement replacement(file);
  replacement.append(snapshot.toBytes());
  return replacement.commit();
}

Result<Snapshot> readSnapshot(const std::filesystem::path& file) {
  return readAs<Snapshot>(file, Snapshot::kMaxBytes, "snapshot", Snapshot::fromBytes);
}

Result<Replay> readReplay(const std::filesystem::path& file) {
  return readAs<Replay>(file, Replay::kMaxBytes, "replay", Replay::fromBytes);
}

bool isReplayFile(const std::filesystem::path& file) {
  std::array<char, 8> start{};
  std::ifstream(file, std::ios::binary).read(start.data(), start.size());
  return Replay::recognizes(std::as_bytes(std::span(start)));
}

Result<StateFile> readStateFile(const std::filesystem::path& file) {
  return readAs<StateFile>(file, Replay::kMaxBytes, "file", parseEither);
}

Result<FileRecorder> FileRecorder::start(PhysicsWorld& world, const std::filesystem::path& file,
                                         const FileRecorderOptions& options) {
  auto replacement = std::make_unique<detail::Replacement>(file);
  if (const Result<> opened = replacement->status(); !opened) return opened.error();
  const auto sink = [to = replacement.get()](std::span<const std::byte> bytes) {
    to->append(bytes);
  };
  Result<Recorder> recorder = Recorder::start(world, {options.keyframeInterval, sink});
  if (!recorder) return recorder.error();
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

Result<> FileRecorder::finish() {
  recorder_.stop();
  const std::unique_ptr<detail::Replacement> file = std::move(file_);
  return file ? file->commit() : Result<>();
}

}  // namespace keel::io

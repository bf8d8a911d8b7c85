#include "snapshot/snapshot_codec.hpp"

#include <xxhash.h>

#include <algorithm>

#include "schema/decoder.hpp"
#include "schema/encoder.hpp"
#include "snapshot/version1.hpp"

namespace keel {
namespace detail {
namespace {

// The header holds the magic, the version and the length. Every format version keeps that header,
// and the seal (a hash of the file) at the end.
constexpr std::size_t kLengthAt = 12;
constexpr std::size_t kHeaderSize = kLengthAt + sizeof(std::uint64_t);
constexpr std::size_t kSealSize = sizeof(std::uint64_t);

std::span<const std::byte> textBytes(std::string_view text) {
  return std::as_bytes(std::span(text));
}

// Returns true also for a file that is cut short inside the magic.
bool beginsLike(std::span<const std::byte> bytes, std::string_view magic) {
  const std::size_t count = std::min(bytes.size(), magic.size());
  return std::ranges::equal(bytes.first(count), textBytes(magic).first(count));
}

const char* nounFor(std::string_view magic) {
  if (magic == kDeltaMagic) return "delta";
  return magic == kSnapshotMagic ? "snapshot" : "replay";
}

bool checkEnvelope(std::span<const std::byte> bytes, std::string_view magic, std::uint32_t& version,
                   Checker& check) {
  if (bytes.size() > Snapshot::kMaxBytes) {
    return check.refuse(ErrorCode::LimitExceeded, {}, "it has {} bytes; a {} may have at most {}",
                        bytes.size(), nounFor(magic), Snapshot::kMaxBytes);
  }
  if (!checkKindOfFile(bytes, magic, check)) return false;
  if (bytes.size() < kHeaderSize + kSealSize) {
    return check.refuse(ErrorCode::CorruptData, {}, "it is truncated, at {} bytes", bytes.size());
  }
  ByteReader header(bytes.subspan(magic.size()));
  version = header.get<std::uint32_t>();
  const auto length = header.get<std::uint64_t>();
  if (length != bytes.size()) {
    return check.refuse(ErrorCode::CorruptData, {}, "it is {}: it has {} bytes, and says it has {}",
                        length > bytes.size() ? "truncated or damaged" : "too long or damaged",
                        bytes.size(), length);
  }
  if (ByteReader(bytes.last(kSealSize)).get<std::uint64_t>() !=
      sealOf(bytes.first(bytes.size() - kSealSize))) {
    return check.refuse(ErrorCode::CorruptData, {}, "it is damaged: its seal does not match");
  }
  return checkVersion(version, check);
}

}  // namespace

void encodeSnapshot(const Image& image, const SnapshotData& data, ByteWriter& out,
                    Catalog& catalog) {
  Encoder(out, &catalog)(image, data.hasSolverPart, data.solverPart);
}

bool decodeSnapshot(ByteReader& in, const Definitions& definitions, Image& image,
                    SnapshotData& data) {
  Decoder decode(in, definitions);
  return (decode.version() == 1 ? decodeVersion1(decode, image) : decode(image)) &&
         decode(data.hasSolverPart, data.solverPart);
}

Snapshot decodeSnapshot(ByteReader& in, const Definitions& definitions) {
  Snapshot snapshot;
  SnapshotData& data = SnapshotAccess::overwrite(snapshot);
  auto image = makeShared<Image>();
  if (!decodeSnapshot(in, definitions, *image, data)) return {};
  data.image = std::move(image);
  return snapshot;
}

std::uint64_t sealOf(std::span<const std::byte> bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::vector<std::byte> enveloped(std::string_view magic,
                                 const std::function<void(ByteWriter&)>& write) {
  std::vector<std::byte> bytes;
  {
    ByteWriter out(bytes);
    out.putBytes(textBytes(magic));
    Encoder(out, nullptr)(kFormatVersion, std::uint64_t{});
    write(out);
    out.putAt<std::uint64_t>(kLengthAt, out.size() + kSealSize);
    out.put(sealOf(out.written()));
  }
  return bytes;
}

std::span<const std::byte> openEnvelope(std::span<const std::byte> bytes, std::string_view magic,
                                        std::uint32_t& version, Checker& check) {
  if (!checkEnvelope(bytes, magic, version, check)) return {};
  return bytes.first(bytes.size() - kSealSize).subspan(kHeaderSize);
}

bool checkFinished(const ByteReader& in, Checker& check) {
  return in.finished() || check.refuse(ErrorCode::CorruptData, {},
                                       "its seal is right, but its contents are malformed");
}

bool checkKindOfFile(std::span<const std::byte> bytes, std::string_view magic, Checker& check) {
  if (bytes.empty()) return check.refuse(ErrorCode::CorruptData, {}, "it is empty");
  if (beginsLike(bytes, magic)) return true;
  for (const std::string_view other : {kSnapshotMagic, kDeltaMagic, kReplayMagic}) {
    if (bytes.size() >= other.size() && beginsLike(bytes, other)) {
      return check.refuse(ErrorCode::CorruptData, {}, "it is a {}, not a {}", nounFor(other),
                          nounFor(magic));
    }
  }
  return check.refuse(ErrorCode::CorruptData, {}, "it is not a Keel {}", nounFor(magic));
}

bool checkVersion(std::uint32_t version, Checker& check) {
  return (version >= 1 && version <= kFormatVersion) ||
         check.refuse(ErrorCode::Incompatible, {},
                      "its format is version {}, and this Keel reads versions 1 to {}", version,
                      kFormatVersion);
}

}  // namespace detail

std::vector<std::byte> Snapshot::toBytes() const {
  if (empty()) return {};
  detail::Catalog catalog;
  std::vector<std::byte> contents;
  ByteWriter contentsOut(contents);
  const std::shared_ptr<const detail::Image> image = data_->toImage();
  encodeSnapshot(*image, *data_, contentsOut, catalog);

  // A snapshot that came from bytes may be forged, so it is not padded beyond the size that it had.
  catalog.padFor(pointsToBuild(*image), contentsOut.size(),
                 data_->image ? data_->storedBytes : kMaxBytes);
  return detail::enveloped(detail::kSnapshotMagic, [&](ByteWriter& out) {
    detail::Encoder(out, nullptr)(catalog.takeDefinitions());
    out.putBytes(contentsOut.written());
  });
}

Result<Snapshot> Snapshot::fromBytes(std::span<const std::byte> bytes) {
  detail::Checker check("Snapshot::fromBytes");
  detail::Definitions definitions;
  ByteReader in(openEnvelope(bytes, detail::kSnapshotMagic, definitions.version, check));
  if (!check.ok()) return check.error();
  if (!definitions.read(in.getBytes(in.getCount(1)))) in.fail();
  Snapshot snapshot = decodeSnapshot(in, definitions);
  if (!checkFinished(in, check)) return check.error();
  detail::SnapshotAccess::overwrite(snapshot).storedBytes = bytes.size();
  return snapshot;
}

}  // namespace keel

// A snapshot's contents as bytes, for a file of its own or inside a replay.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "keel/solver/bytes.hpp"
#include "snapshot/snapshots.hpp"

namespace keel::detail {

class Catalog;
struct Definitions;

inline constexpr std::string_view kSnapshotMagic = "KEELSNAP";
inline constexpr std::string_view kDeltaMagic = "KEELDLTA";
inline constexpr std::string_view kReplayMagic = "KEELPLAY";

/// Writes `image`, and the solver part of `data`.
void encodeSnapshot(const Image& image, const SnapshotData& data, ByteWriter& out,
                    Catalog& catalog);

/// Fills in `image`, and the solver part of `data`. Returns whether the bytes were well formed.
bool decodeSnapshot(ByteReader& in, const Definitions& definitions, Image& image,
                    SnapshotData& data);

/// Returns an empty snapshot if the bytes are malformed.
Snapshot decodeSnapshot(ByteReader& in, const Definitions& definitions);

std::uint64_t sealOf(std::span<const std::byte> bytes, std::uint64_t seed = 0);

/// Returns what `write` writes, between a header and a seal.
std::vector<std::byte> enveloped(std::string_view magic,
                                 const std::function<void(ByteWriter&)>& write);

/// Returns what is between the header and the seal, or nothing after refusing through `check`.
std::span<const std::byte> openEnvelope(std::span<const std::byte> bytes, std::string_view magic,
                                        std::uint32_t& version, Checker& check);

/// Refuses the contents of an envelope unless they were all read, and no more.
bool checkFinished(const ByteReader& in, Checker& check);

/// Refuses bytes that do not begin with `magic`.
bool checkKindOfFile(std::span<const std::byte> bytes, std::string_view magic, Checker& check);

/// Refuses a version that is later than this Keel's.
bool checkVersion(std::uint32_t version, Checker& check);

}  // namespace keel::detail

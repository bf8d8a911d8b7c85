#include "schema/encoder.hpp"

#include <xxhash.h>

#include <algorithm>

#include "shapes/tile_array.hpp"
#include "support/allowance.hpp"

namespace keel::detail {
namespace {

void putGeometry(const Shape& shape, ByteWriter& out, Catalog* catalog) {
  Encoder encode(out, catalog);
  encode(shape.type());
  std::visit(encode, ShapeAccess::shared(shape)->geometry);
}

}  // namespace

Digest digestOf(const Shape& shape) {
  const SharedGeometry& shared = *ShapeAccess::shared(shape);
  std::call_once(shared.digested, [&] {
    std::vector<std::byte> bytes;
    ByteWriter out(bytes);
    putGeometry(shape, out, nullptr);
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), out.size());
    shared.digest = {hash.low64, hash.high64};
  });
  return shared.digest;
}

std::uint32_t Catalog::indexOf(const Shape& shape) {
  const auto [entry, isNew] = shapes_.try_emplace(digestOf(shape), shapesDefined_);
  if (isNew) {
    ++shapesDefined_;
    ByteWriter out(definitions_, definitions_.size());
    putGeometry(shape, out, this);
  }
  return entry->second;
}

bool Catalog::knows(const Shape& shape) const { return shapes_.contains(digestOf(shape)); }

void Catalog::adopt(const Shape& shape) { shapes_.try_emplace(digestOf(shape), shapesDefined_++); }

void Catalog::noteLaw(const std::string& name) {
  if (!laws_.insert(name).second) return;
  ByteWriter out(definitions_, definitions_.size());
  Encoder(out, this)(kLawTag, name);
}

void Catalog::padFor(std::uint64_t points, std::uint64_t otherBytes, std::uint64_t most) {
  const std::uint64_t missing =
      kPointAllowance.paddingFor(points, otherBytes + definitions_.size());
  if (missing == 0) return;
  ByteWriter out(definitions_, definitions_.size());
  Encoder(out, this)(kPaddingTag,
                     std::vector<std::byte>(static_cast<std::size_t>(std::min(missing, most))));
}

void Encoder::put(const TileArray& tiles) {
  if (catalog_ == nullptr) return out_.put(digestOf(tiles));
  out_.put(static_cast<std::uint32_t>(tiles.size()));
  out_.putBytes(std::as_bytes(std::span<const std::uint8_t>(tiles.toVector())));
}

// LEB128: seven bits a byte from the lowest, with the top bit set on every byte but the last.
void Encoder::putVarint(std::uint64_t bits) {
  for (; bits >= 0x80; bits >>= 7) out_.put(static_cast<std::uint8_t>(bits | 0x80));
  out_.put(static_cast<std::uint8_t>(bits));
}

}  // namespace keel::detail

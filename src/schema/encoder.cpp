#include "schema/encoder.hpp"

#include <xxhash.h>

namespace keel::detail {
namespace {

void putGeometry(const Shape& shape, ByteWriter& out) {
  Encoder encode(out, nullptr);
  encode(shape.type());
  std::visit(encode, ShapeAccess::shared(shape)->geometry);
}

}  // namespace

Digest digestOf(const Shape& shape) {
  const SharedGeometry& shared = *ShapeAccess::shared(shape);
  std::call_once(shared.digested, [&] {
    std::vector<std::byte> bytes;
    ByteWriter out(bytes);
    putGeometry(shape, out);
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), out.size());
    shared.digest = {hash.low64, hash.high64};
  });
  return shared.digest;
}

std::uint32_t Catalog::indexOf(const Shape& shape) {
  const auto [entry, isNew] =
      shapes_.try_emplace(digestOf(shape), static_cast<std::uint32_t>(shapes_.size()));
  if (isNew) {
    ByteWriter out(definitions_, definitions_.size());
    putGeometry(shape, out);
  }
  return entry->second;
}

void Catalog::noteLaw(const std::string& name) {
  if (!laws_.insert(name).second) return;
  ByteWriter out(definitions_, definitions_.size());
  Encoder(out, nullptr)(kLawTag, name);
}

}  // namespace keel::detail

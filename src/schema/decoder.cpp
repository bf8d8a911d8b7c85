#include "schema/decoder.hpp"

#include "schema/encoder.hpp"

namespace keel::detail {

bool Definitions::read(std::span<const std::byte> bytes) {
  ByteReader in(bytes);
  Decoder decode(in, *this);
  while (!in.rest().empty()) {
    const auto tag = in.get<std::uint8_t>();
    if (tag == Catalog::kLawTag) {
      decode(laws.emplace_back());
      continue;
    }
    decode.withAlternative<Shape>(tag, [&]<class Geometry>(Geometry& geometry) {
      if constexpr (std::is_trivially_copyable_v<Geometry>) {
        in.fail();
      } else {
        decode(geometry);
        shapes.emplace_back(std::move(geometry));
      }
    });
  }
  return in.ok();
}

}  // namespace keel::detail

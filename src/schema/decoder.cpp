#include "schema/decoder.hpp"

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
    if (tag == Catalog::kPaddingTag) {
      in.getBytes(in.getCount(1));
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

void Decoder::get(bool& flag) {
  const auto byte = in_.get<std::uint8_t>();
  if (byte > 1) in_.fail();
  flag = byte == 1;
}

void Decoder::get(Vector<std::byte>& bytes) {
  const std::span<const std::byte> read = in_.getBytes(in_.getCount(1));
  bytes.assign(read.begin(), read.end());
}

void Decoder::get(TileArray& tiles) {
  std::vector<std::uint8_t> numbers;
  get(numbers);
  tiles = numbers;
}

std::uint64_t Decoder::getVarint() {
  std::uint64_t bits = 0;
  for (int shift = 0; shift < 63; shift += 7) {
    const auto byte = in_.get<std::uint8_t>();
    bits |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return bits;
  }
  in_.fail();
  return 0;
}

}  // namespace keel::detail

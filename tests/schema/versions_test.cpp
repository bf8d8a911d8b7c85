// What a field table promises when a struct gains a field. The public API can only show this for
// the fields that there are, so these tests give the encoder and the decoder a struct of their own,
// as it was in version 1 and as it might be now.
#include <gtest/gtest.h>

#include "schema/decoder.hpp"

namespace keel::detail {

struct LampV1 {
  std::string name{};
  float power{60};
  Vec3 position{};
};

struct Lamp {
  std::string name{};
  float power{60};
  Vec3 position{};
  float warmth{0.5F};
  bool dims{true};
};

KEEL_TABLE(LampV1, KEEL_ROW(name, .label = true), KEEL_ROW(power),
           KEEL_ROW(position, .required = true));
KEEL_TABLE(Lamp, KEEL_ROW(name, .label = true), KEEL_ROW(power),
           KEEL_ROW(position, .required = true), KEEL_ROW(warmth, .since = 2),
           KEEL_ROW(dims, .since = 2).before(2, [] { return false; }));

namespace {

using Bytes = std::vector<std::byte>;

template <class... Values>
Bytes encoded(Catalog* catalog, const Values&... values) {
  Bytes bytes;
  {
    ByteWriter out(bytes);
    Encoder(out, catalog)(values...);
  }
  return bytes;
}

template <class T>
Bytes stored(const T& value) {
  Catalog catalog;
  return encoded(&catalog, value);
}

template <class T>
Bytes hashed(const T& value) {
  return encoded(nullptr, value);
}

template <class T>
std::optional<T> decoded(const Bytes& bytes, std::uint32_t version) {
  ByteReader in(bytes);
  const Definitions definitions{version};
  T value;
  return Decoder(in, definitions)(value) && in.finished() ? std::optional(value) : std::nullopt;
}

TEST(FieldTables, AnOlderFileGetsEachNewFieldsDefaultOrTheValueThatKeepsItsMeaning) {
  const Bytes version1 = encoded(nullptr, std::string("desk"), 40.0F, Vec3{1, 2, 3});
  EXPECT_TRUE(sameBits(decoded<Lamp>(version1, 1),
                       std::optional(Lamp{"desk", 40, {1, 2, 3}, 0.5F, false})));
}

TEST(FieldTables, EveryFieldReadsBackBitForBitWhetherOrNotItHasItsDefault) {
  for (const Lamp& lamp : {Lamp{}, Lamp{"a", -0.0F, {0, -0.0F}, 1, false}, Lamp{.warmth = 0}})
    EXPECT_TRUE(sameBits(decoded<Lamp>(stored(lamp), kFormatVersion), std::optional(lamp)));
}

TEST(FieldTables, AFieldAtItsDefaultTakesNoRoom) {
  EXPECT_EQ(stored(Lamp{}).size(), 1 + sizeof(Vec3));
  EXPECT_EQ(stored(Lamp{"desk", 40}), stored(LampV1{"desk", 40}));
}

TEST(FieldTables, ANewFieldChangesAHashOnlyWhereItIsSet) {
  EXPECT_EQ(hashed(Lamp{"one name", 40}), hashed(LampV1{"another", 40}));
  EXPECT_NE(hashed(Lamp{.warmth = 1}), hashed(Lamp{}));
  EXPECT_NE(hashed(Lamp{.dims = false}), hashed(Lamp{}));
}

TEST(FieldTables, AnUnknownFieldOrAMissingRequiredOneIsMalformed) {
  EXPECT_FALSE(decoded<LampV1>(stored(Lamp{.warmth = 1}), kFormatVersion));
  EXPECT_FALSE(decoded<Lamp>({std::byte{0}}, kFormatVersion));
  EXPECT_FALSE(decoded<Lamp>(Bytes(20, std::byte{0xFF}), kFormatVersion));
}

}  // namespace
}  // namespace keel::detail

// The Box2D adapter's saved state, at the seam.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "adapters/box2d_playground.hpp"
#include "support/allocation_counter.hpp"

namespace keel::conformance {
namespace {

using Bytes = std::vector<std::byte>;

class Box2dState : public testing::Test {
 protected:
  /// Stops between edits and their step. Edits come in bursts, so that bodies have time to sleep.
  static void play(Playground& playground, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      ASSERT_TRUE(playground.step());
      for (int i = 0; i < ((frames - frame) % 40 < 8 ? 4 : 0); ++i) playground.edit();
    }
  }

  /// With `--gtest_repeat` and `--gtest_shuffle`, each run tries other seeds.
  static std::uint32_t firstSeed() {
    const int seed = testing::UnitTest::GetInstance()->random_seed();
    return GTEST_FLAG_GET(shuffle) ? static_cast<std::uint32_t>(seed) * 100 : 0;
  }
};

TEST_F(Box2dState, ARestoreContinuesExactlyWhateverTheAdapterDidBefore) {
  for (std::uint32_t seed = firstSeed(); seed < firstSeed() + 6; ++seed) {
    Playground original(seed);
    Playground copy(seed + 50);
    play(copy, static_cast<int>(seed % 3) * 50);
    for (int round = 0; round < 12; ++round) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
      play(original, round * 7);
      const Bytes bytes = original.save();
      copy.match(original.ledger());
      const Result<> checked = copy.state()->checkState(bytes);
      ASSERT_TRUE(checked) << checked.error().message;
      copy.state()->restoreState(bytes);
      ASSERT_TRUE(copy.save() == bytes);

      for (int frame = 0; frame < 30; ++frame) {
        for (Playground* peer : {&original, &copy}) {
          if (frame % 3 == 0 && round % 2 == 0) peer->edit();
          if (peer == &copy && frame % 10 == 3) copy.adapter().shrinkToFit();
          ASSERT_TRUE(peer->step());
        }
        ASSERT_EQ(copy.report(), original.report()) << "frame " << frame;
      }
      ASSERT_TRUE(copy.save() == original.save());
      copy.edit();  // so that from here it goes its own way
      play(copy, round);
    }
  }
}

TEST_F(Box2dState, SavingChangesNothingAndWarmCallsAllocateNothing) {
  Playground saving(1);
  Playground plain(1);
  Bytes bytes;
  for (int round = 0; round < 30; ++round) {
    play(plain, 5);
    play(saving, 5);
    saving.state()->saveState(bytes);
  }
  EXPECT_TRUE(bytes == plain.save());

  saving.state()->restoreState(bytes);
  EXPECT_EQ(allocationsIn([&] {
              saving.state()->saveState(bytes);
              saving.state()->restoreState(bytes);
            }),
            0U);
}

TEST_F(Box2dState, BytesOfAnotherLengthVersionOrWorldAreRefused) {
  Playground playground(2);
  play(playground, 60);
  const Bytes bytes = playground.save();
  const auto codeFor = [&](std::span<const std::byte> offered) {
    const Result<> result = playground.state()->checkState(offered);
    return result ? std::nullopt : std::optional(result.error().code);
  };
  for (std::size_t size = 0; size < bytes.size(); size += 3) {
    ASSERT_EQ(codeFor(std::span(bytes).first(size)), ErrorCode::CorruptData) << size;
  }
  Bytes other = bytes;
  other.push_back({});
  EXPECT_EQ(codeFor(other), ErrorCode::CorruptData);
  other[0] = std::byte{3};
  EXPECT_EQ(codeFor(other), ErrorCode::Incompatible);
  EXPECT_EQ(codeFor(Playground(3).save()), ErrorCode::CorruptData);
  EXPECT_TRUE(playground.save() == bytes);
}

// Every field is a word or two, so this changes, swaps and copies words.
void damage(Bytes& bytes, std::minstd_rand& random) {
  const auto pick = [&random](std::size_t count) { return random() / 7 % count; };
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  std::uint32_t& word = words[pick(words.size())];
  std::uint32_t& other = words[pick(words.size())];
  const std::array extremes{0.0F,
                            1e-40F,
                            1e3F,
                            1e6F,
                            9e8F,
                            1e12F,
                            1e20F,
                            9e31F,
                            3e38F,
                            kInfinity,
                            std::numeric_limits<float>::quiet_NaN()};
  switch (pick(6)) {
    case 0: word ^= 1U << pick(32); break;
    case 1: word += static_cast<std::uint32_t>(pick(5)) - 2; break;
    case 2: word = other; break;
    case 3: std::swap(word, other); break;
    case 4: word = std::bit_cast<std::uint32_t>(extremes[pick(extremes.size())]); break;
    default: word = std::bit_cast<std::uint32_t>(-extremes[pick(extremes.size())]); break;
  }
  std::memcpy(bytes.data(), words.data(), bytes.size());
}

// Box2D's asserts are live, so a state that it cannot take ends this program.
TEST_F(Box2dState, WhateverIsAcceptedCanBeRestoredAndStepped) {
  int accepted = 0;
  int refused = 0;
  for (std::uint32_t seed = firstSeed(); seed < firstSeed() + 4; ++seed) {
    Playground playground(seed);
    play(playground, 130);
    const Ledger ledger = playground.ledger();
    const Bytes sound = playground.save();
    std::minstd_rand random(seed + 1);
    Bytes bytes;
    for (int trial = 0; trial < 500; ++trial) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", trial " << trial);
      if (trial % 50 == 0) bytes = sound;  // until then, accepted damage adds up
      Bytes damaged = bytes;
      damage(damaged, random);
      if (!playground.state()->checkState(damaged)) {
        ++refused;
        continue;
      }
      ++accepted;
      bytes = damaged;
      playground.state()->restoreState(bytes);
      ASSERT_TRUE(playground.save() == bytes);
      for (int frame = 0; frame < 3 && playground.step(); ++frame) {
        for (const BodyMotion& motion : playground.output().moved) {
          ASSERT_TRUE(std::isfinite(motion.pose.position.x + motion.pose.position.y +
                                    motion.pose.rotation.z));
        }
        playground.report();
        playground.edit();
      }
      playground.match(ledger);
    }

    // However those trials ended, undamaged bytes bring the world back.
    Playground untouched(seed);
    play(untouched, 130);
    playground.state()->restoreState(sound);
    play(playground, 20);
    play(untouched, 20);
    EXPECT_TRUE(playground.save() == untouched.save());
  }
  EXPECT_GT(accepted, 400);
  EXPECT_GT(refused, 400);
}

}  // namespace
}  // namespace keel::conformance

// Client-side prediction: a player's own character moves at once, and the server corrects it later.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "keel/world.hpp"

namespace keel::net {

/// Keeps the inputs that the server has yet to acknowledge, each with the world as it was then.
/// The world must outlive the predictor, and stay where it is.
template <class Input>
class CharacterPredictor {
 public:
  /// The oldest input is forgotten once this many are waiting.
  static constexpr std::size_t kMaxPending = 256;

  /// `move` makes one tick's moves, just as the server does, and is called again for each pending
  /// input in a correction. `Character::replay` says what it may do.
  CharacterPredictor(const PhysicsWorld& world, Character character,
                     std::function<void(Character, const Input&)> move)
      : world_(&world), character_(character), move_(std::move(move)) {}

  /// Moves the character, and returns the input's number, counted from 1. Send both to the server.
  /// Fails as `PhysicsWorld::captureSnapshot` does.
  Result<std::uint64_t> predict(const Input& input) {
    if (moments_.size() == pending()) moments_.emplace_back();
    const Result<> captured = world_->captureSnapshot(moments_[pending()], Restore::Portable);
    if (!captured) return captured.error();
    inputs_.push_back(input);
    if (pending() > kMaxPending) forget(1);
    offset_ *= smoothing;
    predicted_ = moveBy(input);
    return acknowledged_ + pending();
  }

  /// Takes the server's `saveState` from after it applied input `number`, and makes the later moves
  /// again. News that is older than the last is ignored. Fails with `InvalidArgument` for a number
  /// that `predict` has not returned, and otherwise as `Character::replay` does.
  Result<> correct(std::uint64_t number, std::span<const std::byte> state) {
    if (number < acknowledged_) return {};
    if (number - acknowledged_ > pending()) {
      return Error{ErrorCode::InvalidArgument,
                   "CharacterPredictor::correct: number is " + std::to_string(number) +
                       "; it must be at most " + std::to_string(acknowledged_ + pending())};
    }
    const auto done = static_cast<std::size_t>(number - acknowledged_);

    // The last move is compared with itself, since a restore may have moved the character since.
    const Vec3 before = done < pending() ? predicted_ : character_.position();
    Result<> replayed = character_.replay(
        state, std::span(moments_).subspan(done, pending() - done),
        [this, done](std::size_t index) { predicted_ = moveBy(inputs_[done + index]); });
    if (!replayed) return replayed;
    forget(done);
    offset_ += before - (pending() > 0 ? predicted_ : character_.position());
    if (world_->toSiLength(length(offset_)) > snapMeters) offset_ = {};
    return {};
  }

  std::size_t pending() const { return inputs_.size(); }

  /// Add this to where the character is drawn, to ease it through corrections.
  Vec3 drawnOffset() const { return offset_; }

  float smoothing{0.8F};  ///< The share of `drawnOffset` that is left after each input.
  float snapMeters{3};    ///< A longer correction is shown at once.

 private:
  Vec3 moveBy(const Input& input) {
    if (move_) move_(character_, input);
    return character_.position();
  }

  void forget(std::size_t count) {
    const auto first = static_cast<std::ptrdiff_t>(count);
    inputs_.erase(inputs_.begin(), inputs_.begin() + first);
    std::rotate(moments_.begin(), moments_.begin() + first, moments_.end());
    acknowledged_ += count;
  }

  const PhysicsWorld* world_;
  Character character_;
  std::function<void(Character, const Input&)> move_;
  std::vector<Input> inputs_;
  std::vector<Snapshot> moments_;  // one for each input, and then spare ones
  std::uint64_t acknowledged_{};
  Vec3 predicted_;  // where the last input's moves ended
  Vec3 offset_;
};

}  // namespace keel::net

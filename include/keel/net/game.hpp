// What a game gives a rollback timeline: its input, its state and one frame of its rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>

#include "keel/net/archive.hpp"
#include "keel/net/detail/erased.hpp"

namespace keel::net {

inline constexpr int kMaxPlayers = 8;
inline constexpr std::size_t kMaxInputBytes = 64;  ///< For one player and frame, without padding.
inline constexpr std::size_t kMaxEventBytes = 192;

namespace detail {

template <class Event>
void emit(TimelineCore& core, const Event& event) {
  static_assert(std::is_trivially_copyable_v<Event> && sizeof(Event) <= kMaxEventBytes,
                "an event must be a plain struct of at most kMaxEventBytes");
  emitOwn(core, ErasedEvent::of(event), [](const std::byte* bytes, Archive& archive) {
    auto copy = eventFrom<Event>(bytes);
    if constexpr (requires { copy.key(); }) {
      auto key = copy.key();
      archive("key", key);
    } else {
      archive("event", copy);
    }
  });
}

}  // namespace detail

/// One frame that `Game::advance` is to simulate. It is valid during that call.
template <class Input>
class Frame {
 public:
  /// The first frame is 0.
  std::uint64_t number() const { return number_; }

  int players() const { return static_cast<int>(row_.size() / stride_); }

  /// False while the seat is empty: before its player joins, and after that player leaves. Every
  /// peer sees that change on the same frame.
  bool present(int player) const {
    return player >= 0 && player < players() && entryOf(player)[0] != std::byte{};
  }

  /// The player's input, which may be a guess. It is `Input{}` for an empty seat.
  Input input(int player) const {
    Input value{};
    if (present(player))
      detail::readInput(detail::Described::of(value), entryOf(player).subspan(1));
    return value;
  }

  /// Whether the frame has been simulated before. Use it only to skip work that changes no state.
  bool resimulating() const { return again_; }

  /// Emits an event of the game's own, such as a shot, for `Timeline::on`.
  ///
  /// Two simulations emit the same event if they agree in all its members but the floats, with ids
  /// compared by `Timeline::identityOf`. If it has a member `key()`, they compare what that
  /// returns.
  template <class Event>
  void emit(const Event& event) const {
    detail::emit(*core_, event);
  }

 private:
  template <class>
  friend class Timeline;

  Frame(detail::TimelineCore& core, std::uint64_t number, detail::InputRow row, std::size_t stride,
        bool again)
      : core_(&core), number_(number), row_(row), stride_(stride), again_(again) {}

  std::span<const std::byte> entryOf(int player) const {
    return row_.subspan(static_cast<std::size_t>(player) * stride_, stride_);
  }

  detail::TimelineCore* core_;
  std::uint64_t number_;
  detail::InputRow row_;
  std::size_t stride_;
  bool again_;
};

/// `Input` is what one player does in one frame: anything of a fixed size that an `Archive` takes.
/// A peer's may hold any finite value, so clamp it as you use it.
template <class Input>
struct Game {
  int players{2};  ///< The number of seats, from 1 to `kMaxPlayers`.

  /// Applies the frame's input, steps the world, and runs the game's rules. It may be called for a
  /// frame many times, and must depend only on the input, the world and `state`.
  std::function<void(const Frame<Input>&)> advance{};

  /// Lists every variable outside the world that `advance` changes. It may be empty.
  std::function<void(Archive&)> state{};

  /// Guesses a player's next input from the one before. Clear here whatever lasts one frame, such
  /// as a jump. Omitted: the input stays the same.
  std::function<Input(const Input&)> predict{};

  /// Names this build of the game, as its version or commit does. Peers must have the same.
  std::string build{};
};

}  // namespace keel::net

// A world and a game's own state, frame by frame, with a recent past that can be simulated again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "keel/difference.hpp"
#include "keel/net/game.hpp"
#include "keel/world.hpp"

/// Netcode: rollback between peers, and prediction for a server's clients.
namespace keel::net {

struct TimelineOptions {
  /// How many frames may be guesses, from 0 to 60. Older ones are confirmed. At 0 a session runs in
  /// lockstep.
  int window{8};

  /// An event or a spawn that a rollback moves by up to this many frames is still the same one.
  int tolerance{3};

  /// The share of a correction that `drawnPose` still hides a frame later, from 0 to below 1.
  float smoothing{0.8F};

  /// A longer correction than this is shown at once. Omitted: 3 m.
  std::optional<float> snapDistance{};

  /// After every frame, rolls back this many and simulates them again, up to 60. If that ends
  /// differently, `advance` fails and names the first field that differs. For tests: it finds what
  /// `Game::state` has left out.
  int syncTest{};

  /// Gets the match's replay, a frame at a time as each is confirmed. Append the bytes to a file,
  /// and `MatchPlayer` opens it, even if it was cut short.
  std::function<void(std::span<const std::byte>)> record{};
};

enum class EventStatus {
  Predicted,  ///< It has happened, as far as is known. Start its sound.
  Confirmed,  ///< It has happened for all who stay in the match. Award its achievement.
  Cancelled,  ///< It came of a wrong guess. Stop its sound.
};

struct EventNotice {
  EventStatus status{};
  std::uint64_t id{};     ///< The same in both notices of one event. No other event here has it.
  std::uint64_t frame{};  ///< The frame that it happened in, as last simulated.
};

/// The part of a `Timeline` that does not depend on the type of its input.
///
/// A timeline is a reference: its copies are the same timeline. Its world must outlive it and stay
/// where it is, and should be written to only from `Game::advance`. Failures also go to the world's
/// `onDiagnostic`. From the timeline's own callbacks, calls that change it fail with
/// `InvalidState`.
class AnyTimeline {
 public:
  /// The frame that `advance` will simulate next.
  std::uint64_t frame() const;

  /// Frames before this one are final.
  std::uint64_t confirmedFrame() const;

  /// Puts the world and the game back to the start of a frame, from `confirmedFrame` to `frame`.
  /// Nothing is delivered until `advance` has caught up again. Fails with `InvalidArgument` for any
  /// other frame.
  Result<> rollBack(std::uint64_t frame);

  /// Declares the frames before this one final, and delivers their events as confirmed. A frame
  /// that is already confirmed changes nothing, and one past `frame` fails with `InvalidArgument`.
  Result<> confirm(std::uint64_t frame);

  /// Returns a hash of the world and the game at the start of a frame, or nothing unless that is
  /// still held. Every frame from `confirmedFrame` to `frame` is, and at least 20 before those.
  std::optional<std::uint64_t> hash(std::uint64_t frame) const;

  /// Returns the start of a held frame as bytes, without what is as it was in frame 0. Fails with
  /// `InvalidArgument` for any other frame.
  [[nodiscard]] Result<std::vector<std::byte>> exportFrame(std::uint64_t frame) const;

  /// Goes to the frame that a timeline of the same game and level exported, as a player who joins
  /// late does. It cancels every event that is not confirmed. Fails as `Snapshot::fromDelta` and
  /// an exact restore do, and then changes nothing.
  Result<> importFrame(std::span<const std::byte> bytes);

  /// Compares an exported frame with the same frame here, which is the first of the two. Fails as
  /// `importFrame` does, and with `InvalidArgument` if that frame is not held.
  [[nodiscard]] Result<std::optional<Difference>> compareFrame(std::span<const std::byte> bytes);

  /// Calls `listener(event, notice)` for a world's event, such as `CollisionStart`, or one that the
  /// game emits. Each event comes once as predicted, and then once as confirmed or cancelled. Every
  /// peer gets the same confirmed events, in the same order.
  ///
  /// Listeners are for sounds and effects, so they must not change the world or the game's state.
  /// Rules belong in `Game::advance`, or in the world's own listeners. The ids in a cancelled event
  /// may since have been given to other objects.
  template <class Event, class F>
  void on(F listener) {
    const bool isFirst =
        listen(&detail::eventType<Event>,
               [listener](const std::byte* bytes, const EventNotice& notice) mutable {
                 const auto event = detail::eventFrom<Event>(bytes);
                 listener(event, notice);
               });
    if constexpr (keel::detail::AnyEvent<Event>) {
      static_assert(sizeof(Event) <= kMaxEventBytes);
      if (!isFirst) return;
      keep(world().template on<Event>([core = core_.get()](const Event& event) {
        constexpr bool kSidesFollowIds = requires { event.a; };
        detail::emitFromWorld(*core, detail::ErasedEvent::of(event), detail::partiesOf(event),
                              !kSidesFollowIds);
      }));
    }
  }

  /// Works as `Frame::emit` does, for a world's listener that runs within `Game::advance`.
  template <class Event>
  void emit(const Event& event) const {
    detail::emit(*core_, event);
  }

  /// Returns a number that follows a body through rollbacks, for finding its sprite or its sound.
  /// A body that is spawned again may get another id, but keeps this. It differs between peers.
  std::uint64_t identityOf(BodyId body) const;

  /// Returns where to draw a body: `alpha` of the way through the last frame, and eased from where
  /// it was drawn before any rollback.
  Pose drawnPose(BodyId body, float alpha = 1) const;

  PhysicsWorld& world() const;

  /// A timeline has no moved-from state: moving one copies it.
  AnyTimeline(const AnyTimeline&) = default;
  AnyTimeline& operator=(const AnyTimeline&) = default;
  ~AnyTimeline() = default;

 protected:
  static Result<AnyTimeline> createErased(PhysicsWorld& world, detail::ErasedGame game,
                                          const TimelineOptions& options);
  Result<> advanceErased(std::size_t count,
                         const std::function<bool(std::size_t, std::span<std::byte>)>& write);

 private:
  friend class detail::TimelineCore;

  explicit AnyTimeline(std::shared_ptr<detail::TimelineCore> core) : core_(std::move(core)) {}

  bool listen(const void* type, std::function<void(const std::byte*, const EventNotice&)> listener);
  void keep(Subscription subscription);

  std::shared_ptr<detail::TimelineCore> core_;
};

/// Saves every frame of a game, and simulates it again when a guess at the input was wrong. Drive
/// it with a `Session`, a `MatchPlayer`, or another library's callbacks.
template <class Input>
class Timeline : public AnyTimeline {
 public:
  /// Frame 0 is the world and the game as they are now, so build the level first. Fails with
  /// `InvalidArgument` on a bad option or input type, and with `Unsupported` unless the adapter has
  /// `Feature::ExactRestore`.
  [[nodiscard]] static Result<Timeline> create(PhysicsWorld& world, Game<Input> game,
                                               const TimelineOptions& options = {}) {
    Result<AnyTimeline> made = createErased(world, erase(std::move(game)), options);
    return made ? Result<Timeline>(Timeline(*made)) : made.error();
  }

  /// Simulates one frame with an input for each seat, and saves the result. Unless it is still
  /// catching up after a rollback, it then delivers events.
  ///
  /// Fails with `InvalidArgument` on the wrong number of inputs or one that is not finite, with
  /// `SolverFailed` if the frame's step did, and with `InvalidState` if the sync test did.
  Result<> advance(std::span<const Input> inputs) {
    return advanceErased(inputs.size(), [&inputs](std::size_t player, std::span<std::byte> out) {
      return write(inputs[player], out);
    });
  }

  /// A seat with no input is empty.
  Result<> advance(std::span<const std::optional<Input>> inputs) {
    return advanceErased(inputs.size(), [&inputs](std::size_t player, std::span<std::byte> out) {
      return inputs[player] && write(*inputs[player], out);
    });
  }

 private:
  template <class>
  friend class Session;

  explicit Timeline(const AnyTimeline& any) : AnyTimeline(any) {}

  static bool write(Input input, std::span<std::byte> out) {
    detail::writeInput(detail::Described::of(input), out);
    return true;
  }

  static detail::ErasedGame erase(Game<Input> game) {
    using detail::Described;
    Input idle{};
    detail::ErasedGame erased{game.players, detail::writeInput(Described::of(idle), {}),
                              std::move(game.build), std::move(game.state)};
    if (game.advance) {
      erased.advance = [advance = std::move(game.advance), stride = erased.inputBytes + 1](
                           detail::TimelineCore& core, std::uint64_t number, detail::InputRow row,
                           bool again) { advance(Frame<Input>(core, number, row, stride, again)); };
    }
    if (game.predict) {
      erased.predict = [predict = std::move(game.predict)](std::span<std::byte> bytes) {
        Input last{};
        detail::readInput(Described::of(last), bytes);
        write(predict(last), bytes);
      };
    }
    erased.writeIdle = [](std::span<std::byte> bytes) { write(Input{}, bytes); };
    erased.isValid = [](std::span<const std::byte> bytes) {
      Input input{};
      return detail::readInput(Described::of(input), bytes);
    };
    return erased;
  }
};

}  // namespace keel::net

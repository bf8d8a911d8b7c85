#include "modules/net/input_log.hpp"

#include <algorithm>

namespace keel::net::detail {
namespace {

// The frames from being admitted to playing, in which the newcomer hears of it and catches up.
constexpr std::uint64_t kJoiningFrames = 60;

}  // namespace

void InputLog::restart(std::uint64_t frame, std::uint64_t seatsAt) {
  first_ = settled_ = frame;
  seatsAt_ = seatsAt;
  seats_.fill({.count = frame, .leftAt = seatsAt});
}

Seats InputLog::gone() const {
  Seats seats = 0;
  for (int seat = 0; seat < layout_.players; ++seat) {
    if (!(*this)[seat].live()) seats |= seatBit(seat);
  }
  return seats;
}

std::uint64_t InputLog::oldest() const {
  constexpr std::uint64_t kBehind = kFrames - 2 * kMostAhead;
  return std::max(first_, settled_ - std::min(settled_, kBehind));
}

Bytes InputLog::row(std::uint64_t frame) const {
  return Bytes(rows_).subspan(static_cast<std::size_t>(frame % kFrames) * layout_.size(),
                              layout_.size());
}

std::span<std::byte> InputLog::entry(int seat, std::uint64_t frame) {
  const Bytes whole = row(frame);
  const Bytes own = layout_.entry(whole, seat);
  return std::span(rows_).subspan(static_cast<std::size_t>(own.data() - rows_.data()), own.size());
}

void InputLog::append(int seat, Bytes bytes) {
  const std::span<std::byte> into = entry(seat, (*this)[seat].count++);
  std::ranges::fill(into, std::byte{});
  std::ranges::copy(bytes, into.begin());
}

void InputLog::putRow(std::uint64_t frame, const RowBuffer& whole) {
  const auto isPut = [this](std::uint64_t at) { return wholeRows_[at % kMostAhead] == at + 1; };
  if (frame < settled_) return;
  const bool isNew = !isPut(frame);
  wholeRows_[frame % kMostAhead] = frame + 1;
  for (int seat = 0; seat < layout_.players; ++seat) {
    if (isNew) std::ranges::copy(layout_.entry(whole, seat), entry(seat, frame).begin());
    while (isPut((*this)[seat].count)) ++(*this)[seat].count;
  }
}

void InputLog::freeze(int seat) {
  Seat& cut = (*this)[seat];
  cut.frozen = true;
  while (cut.count < cut.from) append(seat, {});
}

bool InputLog::hasEnded(int seat) const {
  const Seat& own = (*this)[seat];
  const Bytes last = row(own.count - 1);
  return own.count > std::max(own.from, first_) && layout_.entry(last, seat)[0] == std::byte{};
}

void InputLog::applyComingsAndGoings(std::uint64_t frame) {
  for (int seat = 0; seat < layout_.players; ++seat) {
    Seat& own = (*this)[seat];
    if (!own.plays(frame)) {
      std::ranges::fill(entry(seat, frame), std::byte{});
    } else if (entry(seat, frame)[0] == std::byte{}) {
      own = {.count = frame + 1, .from = own.from, .leftAt = frame};
    }
  }
  for (int seat = 0; seat < layout_.players; ++seat) {
    const int admitted = std::to_integer<int>(entry(seat, frame)[0]) - kAdmitsFirst;
    if (admitted >= 0 && !(*this)[admitted].taken)
      (*this)[admitted] = {.count = frame + 1, .from = frame + kJoiningFrames, .taken = true};
  }
}

void InputLog::settle(bool fills) {
  for (;; ++settled_) {
    bool isWhole = true;
    for (int seat = 0; seat < layout_.players; ++seat) {
      const Seat& own = (*this)[seat];
      if (fills && own.count == settled_ && !own.plays(settled_)) append(seat, {});
      isWhole = isWhole && own.count > settled_;
    }
    if (!isWhole) return;
    if (settled_ >= seatsAt_) applyComingsAndGoings(settled_);
  }
}

void InputLog::guess(int seat, std::uint64_t frame, const ErasedGame& game,
                     std::span<std::byte> into) const {
  const Seat& own = (*this)[seat];
  std::ranges::fill(into, std::byte{});
  if (frame >= settled_ && !own.plays(frame)) return;
  if (frame >= own.count && own.count <= std::max(own.from, first_)) {
    into[0] = kPresent;
    return game.writeIdle(into.subspan(1));
  }
  const Bytes last = row(std::min(frame, own.count - 1));
  std::ranges::copy(layout_.entry(last, seat), into.begin());
  if (into[0] == std::byte{}) return;
  into[0] = kPresent;
  for (std::uint64_t at = own.count; at <= frame && game.predict; ++at)
    game.predict(into.subspan(1));
}

Bytes InputLog::guessRow(std::uint64_t frame, const ErasedGame& game, RowBuffer& into) const {
  for (int seat = 0; seat < layout_.players; ++seat)
    guess(seat, frame, game, layout_.entry(into, seat));
  return std::span(into).first(layout_.size());
}

}  // namespace keel::net::detail

#include "modules/net/archives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "modules/net/identities.hpp"
#include "support/hash.hpp"

namespace keel::net::detail {
namespace {

std::span<std::byte> bytesAt(void* first, std::size_t size) {
  return {static_cast<std::byte*>(first), size};
}

std::uint64_t bitsOf(Bytes number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, number.data(), number.size());
  return bits;
}

double realOf(Bytes number) {
  return number.size() == sizeof(float) ? double{ByteReader(number).get<float>()}
                                        : ByteReader(number).get<double>();
}

// Passes the bytes of each run of numbers to `Put`.
template <class Put>
class Saver final : public Archive {
 public:
  explicit Saver(Put put) : Archive(false), put_(put) {}

 private:
  std::size_t numbers(Number /*kind*/, void* first, std::size_t size, std::size_t count) override {
    put_(bytesAt(first, size * count));
    return count;
  }

  Put put_;
};

class Loader final : public Archive {
 public:
  Loader(Bytes bytes, bool onlyFinite) : Archive(true), in_(bytes), onlyFinite_(onlyFinite) {}

  bool finished() const { return !stopped() && in_.finished(); }

 private:
  std::size_t numbers(Number kind, void* first, std::size_t size, std::size_t count) override {
    const Bytes bytes = in_.getBytes(size * count);
    if (!in_.ok()) return 0;
    const bool hasRules = kind == Number::Flag || (kind == Number::Real && onlyFinite_);
    for (std::size_t at = 0; hasRules && at < count; ++at) {
      const Bytes number = bytes.subspan(at * size, size);
      if (kind == Number::Flag ? bitsOf(number) > 1 : !std::isfinite(realOf(number))) return at;
    }
    std::ranges::copy(bytes, static_cast<std::byte*>(first));
    return count;
  }

  bool hasRoomFor(std::size_t count) const override { return count <= in_.rest().size(); }

  ByteReader in_;
  bool onlyFinite_;
};

class Comparer final : public Archive {
 public:
  explicit Comparer(Bytes bytes) : Archive(false), in_(bytes) {}

  std::optional<Difference> result() const {
    if (stopped()) return difference_;
    if (in_.finished()) return std::nullopt;
    return Difference{.object = difference_.object, .first = "shorter", .second = "longer"};
  }

 private:
  static std::string textOf(Number kind, Bytes number) {
    if (number.empty()) return "absent";
    const std::uint64_t bits = bitsOf(number);
    const std::size_t unused = 64 - 8 * number.size();
    switch (kind) {
      case Number::Flag: return bits != 0 ? "true" : "false";
      case Number::Signed:
        return fmt::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
      case Number::Unsigned: return fmt::to_string(bits);
      case Number::Real:
        return unused > 0 ? fmt::to_string(static_cast<float>(realOf(number)))
                          : fmt::to_string(realOf(number));
      case Number::Body:
      case Number::Collider:
      case Number::OtherId: break;
    }
    return bits != 0 ? fmt::format("#{}", bits >> kSlotBits) : "null";
  }

  std::size_t numbers(Number kind, void* first, std::size_t size, std::size_t count) override {
    for (std::size_t at = 0; at < count; ++at) {
      const Bytes own = bytesAt(first, size * count).subspan(at * size, size);
      const Bytes other = in_.getBytes(size);
      if (std::ranges::equal(own, other)) continue;
      difference_.first = textOf(kind, own);
      difference_.second = textOf(kind, other);
      return at;
    }
    return count;
  }

  void blame(std::string_view name, std::size_t index) override {
    std::string& path = difference_.field;
    if (!path.empty() && path.front() != '[') path.insert(path.begin(), '.');
    path.insert(0, name.empty() ? fmt::format("[{}]", index) : std::string(name));
  }

  ByteReader in_;
  Difference difference_{.object = "the game"};
};

class KeyMaker final : public Archive {
 public:
  explicit KeyMaker(Identities& identities) : Archive(false), identities_(identities) {}

  std::uint64_t key{};

 private:
  std::size_t numbers(Number kind, void* first, std::size_t size, std::size_t count) override {
    const Bytes bytes = bytesAt(first, size * count);
    if (kind == Number::Body) {
      key = keel::detail::mixed(key, identities_.of(BodyId::fromBits(bitsOf(bytes))));
    } else if (kind == Number::Collider) {
      key = keel::detail::mixed(key, identities_.of(ColliderId::fromBits(bitsOf(bytes))));
    } else if (kind != Number::Real) {
      key = hashOf(bytes, key);
    }
    return count;
  }

  Identities& identities_;
};

}  // namespace

void saveVariables(const GameState& state, std::vector<std::byte>& bytes) {
  ByteWriter out(bytes);
  Saver saver([&out](Bytes numbers) { out.putBytes(numbers); });
  if (state) state(saver);
}

bool loadVariables(const GameState& state, Bytes bytes) {
  Loader loader(bytes, false);
  if (state) state(loader);
  return loader.finished();
}

std::optional<Difference> compareVariables(const GameState& state, Bytes bytes) {
  Comparer comparer(bytes);
  if (state) state(comparer);
  return comparer.result();
}

std::uint64_t eventKeyOf(KeyLister listKey, const std::byte* event, Identities& identities) {
  KeyMaker maker(identities);
  listKey(event, maker);
  return maker.key;
}

// A value of another size has a list or an optional in it, and no length or flag is all ones.
std::size_t writeInput(Described value, std::span<std::byte> out) {
  std::size_t size = 0;
  Saver saver([&](Bytes numbers) {
    if (size + numbers.size() <= out.size()) std::ranges::copy(numbers, out.data() + size);
    size += numbers.size();
  });
  value(saver);
  if (size != out.size()) std::ranges::fill(out, std::byte{0xFF});
  return size;
}

bool readInput(Described value, std::span<const std::byte> bytes) {
  Loader loader(bytes, true);
  value(loader);
  return loader.finished();
}

}  // namespace keel::net::detail

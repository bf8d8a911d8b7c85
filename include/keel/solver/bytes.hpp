// Little-endian writing and bounds-checked reading, for `SolverStateAccess` and Keel's own formats.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

namespace keel {

static_assert(std::endian::native == std::endian::little, "Keel's formats are little-endian");

/// Appends to a vector, which has its final size once the writer is destroyed.
class ByteWriter {
 public:
  /// Writes over whatever `bytes` holds from `start` on, so that a buffer is reused uncleared.
  explicit ByteWriter(std::vector<std::byte>& bytes, std::size_t start = 0)
      : bytes_(bytes), size_(start) {}
  ByteWriter(const ByteWriter&) = delete;
  ByteWriter& operator=(const ByteWriter&) = delete;
  ~ByteWriter() { bytes_.resize(size_); }

  /// Appends a number, or a struct of numbers with no padding.
  template <class T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    std::memcpy(extend(sizeof(T)), &value, sizeof(T));
  }

  void putBytes(std::span<const std::byte> bytes) {
    if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
  }

  /// Replaces a value that was put at `offset`, such as a count that was not yet known.
  template <class T>
  void putAt(std::size_t offset, const T& value) {
    std::memcpy(bytes_.data() + offset, &value, sizeof(T));
  }

  std::size_t size() const { return size_; }

  /// The bytes so far. The span is valid until the next write.
  std::span<const std::byte> written() const { return {bytes_.data(), size_}; }

 private:
  std::byte* extend(std::size_t count) {
    constexpr std::size_t kSlack = 256;
    size_ += count;
    if (size_ > bytes_.size()) bytes_.resize(size_ + kSlack);
    return bytes_.data() + (size_ - count);
  }

  std::vector<std::byte>& bytes_;
  std::size_t size_;
};

/// A read past the end gives zeros, and so does every read after it. So read a whole record, and
/// then ask `ok`.
class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  /// Reads one value. Any bits must be a valid `T`, so read a flag as an integer.
  template <class T>
  T get() {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>);
    std::array<std::byte, sizeof(T)> value{};  // a `T{}` is not zeroed if it has a constructor
    if (const std::span<const std::byte> bytes = getBytes(sizeof(T)); !bytes.empty()) {
      std::memcpy(value.data(), bytes.data(), sizeof(T));
    }
    return std::bit_cast<T>(value);
  }

  /// Returns the next `count` bytes. If too few are left, the reader fails and the span is empty.
  std::span<const std::byte> getBytes(std::size_t count) {
    if (count > rest_.size()) {
      fail();
      return {};
    }
    const std::span<const std::byte> bytes = rest_.first(count);
    rest_ = rest_.subspan(count);
    return bytes;
  }

  /// Reads a 32-bit count of items. The reader fails, and gives 0, unless that many items could
  /// follow.
  std::uint32_t getCount(std::size_t leastBytesEach) {
    const auto count = get<std::uint32_t>();
    if (count <= rest_.size() / std::max<std::size_t>(leastBytesEach, 1)) return count;
    fail();
    return 0;
  }

  void fail() {
    ok_ = false;
    rest_ = {};
  }

  bool ok() const { return ok_; }
  std::span<const std::byte> rest() const { return rest_; }

  /// Whether every byte was read, and no more.
  bool finished() const { return ok_ && rest_.empty(); }

 private:
  std::span<const std::byte> rest_;
  bool ok_{true};
};

}  // namespace keel

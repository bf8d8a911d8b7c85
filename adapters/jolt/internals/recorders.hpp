// State recorders over flat memory. Jolt's own recorder is a string stream, which allocates.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

#include "jolt/common/solver.hpp"
#include "keel/solver/bytes.hpp"
#include "keel/solver/memory.hpp"

namespace keel::jolt {

/// Jolt streams one small field at a time, and a copy of a known size is far the quicker.
template <class F>
void withKnownSize(std::size_t count, F&& copy) {
  switch (count) {
    case 4: return copy(std::integral_constant<std::size_t, 4>{});
    case 8: return copy(std::integral_constant<std::size_t, 8>{});
    case 12: return copy(std::integral_constant<std::size_t, 12>{});
    case 16: return copy(std::integral_constant<std::size_t, 16>{});
    default: return copy(count);
  }
}

class WriterRecorder final : public JPH::StateRecorder {
 public:
  explicit WriterRecorder(ByteWriter& writer) : writer_(writer) {}

  void WriteBytes(const void* data, std::size_t count) override {
    withKnownSize(count, [&](auto size) {
      writer_.putBytes({static_cast<const std::byte*>(data), size});
    });
  }

  void ReadBytes(void* /*data*/, std::size_t /*count*/) override {}
  bool IsEOF() const override { return false; }
  bool IsFailed() const override { return false; }

 private:
  ByteWriter& writer_;
};

/// Replaces what `bytes` holds. The vector has its final size once the recorder is destroyed.
class VectorRecorder final : public JPH::StateRecorder {
 public:
  explicit VectorRecorder(detail::Vector<std::byte>& bytes) : bytes_(bytes) {}
  ~VectorRecorder() override { bytes_.resize(size_); }

  void WriteBytes(const void* data, std::size_t count) override {
    constexpr std::size_t kSlack = 256;
    if (size_ + count > bytes_.size()) bytes_.resize(size_ + count + kSlack);
    withKnownSize(count, [&](auto size) { std::memcpy(bytes_.data() + size_, data, size); });
    size_ += count;
  }

  void ReadBytes(void* /*data*/, std::size_t /*count*/) override {}
  bool IsEOF() const override { return false; }
  bool IsFailed() const override { return false; }

 private:
  detail::Vector<std::byte>& bytes_;
  std::size_t size_{};
};

/// Streams into or out of `bytes`. What would pass their end is dropped, or read as zeros.
template <class Byte>
class SpanRecorder final : public JPH::StateRecorder {
 public:
  explicit SpanRecorder(std::span<Byte> bytes) : rest_(bytes) {}

  void WriteBytes(const void* data, std::size_t count) override {
    if constexpr (!std::is_const_v<Byte>) {
      if (Byte* to = advance(count)) {
        withKnownSize(count, [&](auto size) { std::memcpy(to, data, size); });
      }
    }
  }

  void ReadBytes(void* data, std::size_t count) override {
    if (const Byte* from = advance(count)) {
      withKnownSize(count, [&](auto size) { std::memcpy(data, from, size); });
    } else {
      std::memset(data, 0, count);
    }
  }

  bool IsEOF() const override { return failed_; }
  bool IsFailed() const override { return failed_; }

 private:
  Byte* advance(std::size_t count) {
    if (count > rest_.size()) {
      failed_ = true;
      return nullptr;
    }
    Byte* at = rest_.data();
    rest_ = rest_.subspan(count);
    return at;
  }

  std::span<Byte> rest_;
  bool failed_{};
};

}  // namespace keel::jolt

// How calls fail. Keel throws nothing: a call that can fail returns a Result, and a refused call
// changes nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "keel/ids.hpp"

namespace keel {

enum class ErrorCode {
  InvalidArgument,  ///< A value is out of range or malformed.
  InvalidState,     ///< The call is not allowed now, or not on this kind of object.
  StaleHandle,      ///< The id is null, or its object was removed.
  Unsupported,      ///< The adapter does not declare it; see `Capabilities`.
  LimitExceeded,    ///< There are too many of something, or the input is too large.
  Incompatible,     ///< Stored data is intact, but is for another version, solver or world.
  CorruptData,      ///< Stored data is damaged.
  SolverFailed,     ///< The solver could not go on.
};

/// The enumerator's name, for logs.
std::string_view toString(ErrorCode code);

struct Error {
  ErrorCode code{};
  std::string message{};  ///< Names the call, the field, the value and the rule.

  bool operator==(const Error&) const = default;
};

namespace detail {
[[noreturn]] void abortOnError(const Error& error);
const Error& noError();
}  // namespace detail

/// A value, or the reason that there is none. Success costs no allocation.
///
/// A world also sends each of its failures to `WorldOptions::onDiagnostic`, so a result that is
/// ignored is not silent.
template <class T = void>
class Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  bool ok() const { return value_.has_value(); }
  explicit operator bool() const { return ok(); }

  /// The reason for the failure. On success the message is empty.
  const Error& error() const { return error_; }

  /// Returns the value. On an error, `value`, `*` and `->` print the error and abort.
  T& value() & {
    if (!value_) detail::abortOnError(error_);
    return *value_;
  }
  const T& value() const& {
    if (!value_) detail::abortOnError(error_);
    return *value_;
  }
  T value() && { return std::move(value()); }

  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value()); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  std::optional<T> value_;
  Error error_;
};

template <>
class Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  bool ok() const { return !error_.has_value(); }
  explicit operator bool() const { return ok(); }

  /// The reason for the failure. On success the message is empty.
  const Error& error() const { return error_ ? *error_ : detail::noError(); }

  /// On an error, prints the error and aborts.
  void value() const {
    if (error_) detail::abortOnError(*error_);
  }

 private:
  std::optional<Error> error_;
};

enum class Severity {
  Warning,  ///< The call succeeded, but may not do what was meant. Each warning is given once.
  Error,    ///< A call was refused, or a step met a fault, such as a body that it disabled.
};

/// What a world tells `WorldOptions::onDiagnostic`.
struct Diagnostic {
  Severity severity{};
  ErrorCode code{};
  std::string_view message{};  ///< Valid until the callback returns.
  BodyId body{};               ///< The body concerned, or null.
};

}  // namespace keel

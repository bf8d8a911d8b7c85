// Changes values and members of a JSON text, and leaves every other byte as it is.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "modules/io/json.hpp"

namespace keel::io::detail {

class JsonEditor {
 public:
  explicit JsonEditor(const JsonDocument& document);

  // No value may be edited twice, or within one that is replaced or removed.

  void replace(const JsonValue& value, std::string text);

  /// `added` holds whole members, such as `"mass": 2`.
  void editMembers(const JsonValue& object, const std::vector<std::string_view>& removedKeys,
                   const std::vector<std::string>& added);

  /// What becomes of one element of an array.
  struct Element {
    bool isRemoved{};
    std::vector<std::string> followers{};  ///< New elements, to go after one that stays.
  };

  /// `leaders` are new elements that go first. `elements` has one item for each that is there.
  void editElements(const JsonValue& array, const std::vector<std::string>& leaders,
                    const std::vector<Element>& elements);

  /// Whether a comment was inside something that was replaced or removed.
  bool dropsComments() const;
  std::string result();

 private:
  struct Span {
    std::size_t start{}, end{};
    std::size_t comma{};  ///< The offset of the comma that follows, or 0.
  };

  struct Splice {
    std::size_t start{}, end{};
    std::string text{};
  };

  const Span& spanOf(const JsonValue& value) const;
  std::size_t startOfSpaceBefore(std::size_t offset) const;
  std::size_t endOfCommentAfter(std::size_t offset) const;
  std::string_view spaceBefore(const JsonValue& value) const;
  void dropComma(const JsonValue& value);

  const JsonDocument& document_;
  std::vector<Span> spans_, comments_;
  std::vector<Splice> splices_;
};

}  // namespace keel::io::detail

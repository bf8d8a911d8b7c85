// A mesh's vertices and indices stand apart from the rest of its description, so that they are read
// straight into their vectors. Nothing is decoded until the seal over all of it has been checked.
#include "snapshot/stored_shape.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>

#include "keel/stored_shape.hpp"
#include "schema/decoder.hpp"
#include "snapshot/snapshot_codec.hpp"

namespace keel::detail {
namespace {

constexpr std::array<char, 8> kShapeMagic{'K', 'E', 'E', 'L', 'S', 'H', 'A', 'P'};
constexpr std::uint32_t kFirstShapeVersion = 2;

struct StoredShapeHeader {
  std::array<char, 8> magic{kShapeMagic};
  std::uint32_t version{kFormatVersion};
  std::uint32_t definitionBytes{}, descriptionBytes{}, vertices{}, indices{}, formBytes{};

  std::uint64_t wholeSize() const {
    return sizeof *this + std::uint64_t{definitionBytes} + descriptionBytes +
           std::uint64_t{vertices} * sizeof(Vec3) + std::uint64_t{indices} * sizeof(std::uint32_t) +
           formBytes + sizeof(std::uint64_t);
  }
};

using ByteSource = std::function<bool(std::span<std::byte>)>;

// Each part of the file is sealed in pieces, which are hashed while they are still in the cache.
constexpr std::size_t kSealedPiece = 96 << 10;

std::uint64_t sealedInPieces(std::span<const std::byte> bytes, std::uint64_t seal) {
  for (std::size_t at = 0; at < bytes.size(); at += kSealedPiece)
    seal = sealOf(bytes.subspan(at, std::min(kSealedPiece, bytes.size() - at)), seal);
  return seal;
}

class SealedReader {
 public:
  explicit SealedReader(const ByteSource& read) : read_(read) {}

  template <class Item>
  bool fill(std::span<Item> items) {
    if (!read_(std::as_writable_bytes(items))) return false;
    seal_ = sealedInPieces(std::as_bytes(items), seal_);
    return true;
  }

  template <class Item>
  bool fill(std::vector<Item>& items, std::size_t count) {
    items.reserve(count);
    while (items.size() < count) {
      const std::size_t done = items.size();
      items.resize(std::min(count, done + kSealedPiece / sizeof(Item)));
      if (!fill(std::span(items).subspan(done))) return false;
    }
    return true;
  }

  bool endsWithSeal() {
    const std::uint64_t expected = seal_;
    std::uint64_t seal = 0;
    return fill(std::span(&seal, 1)) && seal == expected;
  }

 private:
  const ByteSource& read_;
  std::uint64_t seal_{};
};

bool checkStoredHeader(const StoredShapeHeader& header, std::uint64_t size, Checker& check) {
  if (header.magic != kShapeMagic)
    return check.refuse(ErrorCode::CorruptData, {}, "it is not a Keel shape");
  if (header.version < kFirstShapeVersion)
    return check.refuse(ErrorCode::CorruptData, {}, "it is damaged: no shape has its version");
  return checkVersion(header.version, check) &&
         (header.wholeSize() == size ||
          check.refuse(ErrorCode::CorruptData, {}, "it is {}: it has {} bytes, and says it has {}",
                       header.wholeSize() > size ? "truncated or damaged" : "too long or damaged",
                       size, header.wholeSize()));
}

std::optional<Shape> readStoredShape(std::uint64_t size, const ByteSource& read, Checker& check) {
  const auto corrupt = [&check](const char* what) {
    check.refuse(ErrorCode::CorruptData, {}, "it is {}", what);
    return std::nullopt;
  };
  SealedReader in(read);
  StoredShapeHeader header;
  if (size < sizeof header || !in.fill(std::span(&header, 1)))
    return corrupt(size == 0 ? "empty" : "truncated, or not a Keel shape");
  if (!checkStoredHeader(header, size, check)) return std::nullopt;

  std::array<std::vector<std::byte>, 2> text;
  TriangleMesh mesh;
  const auto form = std::make_shared<std::vector<std::byte>>();
  if (!in.fill(text[0], header.definitionBytes) || !in.fill(text[1], header.descriptionBytes) ||
      !in.fill(mesh.vertices, header.vertices) || !in.fill(mesh.indices, header.indices) ||
      !in.fill(*form, header.formBytes))
    return corrupt("truncated");
  if (!in.endsWithSeal()) return corrupt("damaged: its seal does not match");

  Definitions definitions{.version = header.version};
  ByteReader description(text[1]);
  auto stored = std::make_unique<SharedGeometry::Stored>();
  Shape shape;
  if (!definitions.read(text[0]) ||
      !Decoder(description, definitions)(stored->adapter, stored->version, shape) ||
      !description.rest().empty() || shape.type() == ShapeType::Empty)
    return corrupt("damaged: its description is malformed");
  if (const auto* rest = shape.as<TriangleMesh>()) {
    mesh.materials = rest->materials;
    shape = std::move(mesh);
  }
  stored->form = {form, *form};
  if (const SharedGeometry* shared = ShapeAccess::shared(shape);
      shared != nullptr && !form->empty())
    shared->stored = std::move(stored);
  return shape;
}

}  // namespace

std::vector<std::byte> storeShape(const Shape& shape, std::string_view adapter,
                                  std::string_view version, std::span<const std::byte> form) {
  const auto* mesh = shape.as<TriangleMesh>();
  const TriangleMesh none;
  const TriangleMesh& apart = mesh != nullptr ? *mesh : none;
  Catalog catalog;
  std::vector<std::byte> description;
  {
    ByteWriter out(description);
    Encoder(out, &catalog)(
        adapter, version,
        mesh != nullptr ? Shape(TriangleMesh{.materials = mesh->materials}) : shape);
  }
  const std::vector<std::byte> definitions = catalog.takeDefinitions();
  const auto countOf = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };

  const StoredShapeHeader header{.definitionBytes = countOf(definitions),
                                 .descriptionBytes = countOf(description),
                                 .vertices = countOf(apart.vertices),
                                 .indices = countOf(apart.indices),
                                 .formBytes = countOf(form)};
  std::vector<std::byte> bytes;
  bytes.reserve(static_cast<std::size_t>(header.wholeSize()));
  std::uint64_t seal = 0;
  const auto append = [&](const auto& items) {
    const std::span<const std::byte> part = std::as_bytes(std::span(items));
    bytes.insert(bytes.end(), part.begin(), part.end());
    seal = sealedInPieces(part, seal);
  };
  append(std::array{header});
  append(definitions);
  append(description);
  append(apart.vertices);
  append(apart.indices);
  append(form);
  append(std::array{seal});
  return bytes;
}

}  // namespace keel::detail

namespace keel {

Result<Shape> loadShape(std::uint64_t size, const std::function<bool(std::span<std::byte>)>& read) {
  detail::Checker check("loadShape");
  if (size > kMaxStoredShapeBytes) {
    check.refuse(ErrorCode::LimitExceeded, {}, "it has {} bytes; a shape may have at most {}", size,
                 kMaxStoredShapeBytes);
  } else if (const std::optional<Shape> shape = detail::readStoredShape(size, read, check)) {
    return *shape;
  }
  return check.error();
}

Result<Shape> loadShape(std::span<const std::byte> bytes) {
  return loadShape(bytes.size(), [&bytes](std::span<std::byte> piece) {
    std::memcpy(piece.data(), bytes.data(), piece.size());
    bytes = bytes.subspan(piece.size());
    return true;
  });
}

}  // namespace keel

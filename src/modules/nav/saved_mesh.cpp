// Saves and loads a mesh. docs/formats.md describes the bytes.
//
// The file holds faces and marks, not Detour's tiles, which are full of unchecked indices and are
// in the machine's byte order. Detour is given only tiles that were packed here from checked faces.
#include <algorithm>
#include <string_view>
#include <utility>

#include "baked.hpp"
#include "bytes.hpp"
#include "checks.hpp"

namespace keel::nav {
namespace detail {
namespace {

constexpr std::string_view kMagic = "KEELNAVM";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kHeaderSize = 20;
constexpr std::size_t kSealSize = 8;

// No mesh has a length above this in mesh or tile space, or a position above it in any units.
constexpr float kFarthest = 1e15F;

struct Contents {
  Settings settings{};
  FixedPoint origin{}, levelOrigin{}, anchor{};
  std::vector<Piece> pieces{};
  std::vector<BakedTile> tiles{};
  std::vector<MarkData> marks{};
  std::uint64_t lastMark{};
};

// The layout, for both a `Writer` and a `Reader`.
template <class Archive>
class Layout {
 public:
  explicit Layout(Archive& archive) : archive_(archive) {}

  void contents(Contents& all) {
    settings(all.settings);
    fixed(all.origin);
    fixed(all.levelOrigin);
    fixed(all.anchor);
    archive_.list(all.pieces, [this](Piece& item) { piece(item); });
    archive_.list(all.tiles, [this](BakedTile& item) { tile(item); });
    archive_.list(all.marks, [this](MarkData& item) { mark(item); });
    archive_.number(all.lastMark);
  }

 private:
  void vector(Vec3& v) { numbers(archive_, v.x, v.y, v.z); }
  void fixed(FixedPoint& point) { numbers(archive_, point[0], point[1], point[2]); }

  void settings(Settings& all) {
    vector(all.up);
    Walker& walker = all.walker;
    bool hasRegion = all.region.has_value();
    numbers(archive_, all.units.metersPerLength, all.units.kilogramsPerMass, all.filter.groups,
            all.filter.mask, all.cellSize, walker.radius, walker.height, walker.climb, walker.step,
            walker.voxel, walker.minGroundNormalUp, hasRegion);
    if (!hasRegion) return;
    for (FixedPoint& corner : all.region ? *all.region : all.region.emplace()) fixed(corner);
  }

  void piece(Piece& item) {
    archive_.number(item.digest);
    vector(item.pose.position);
    Quat& rotation = item.pose.rotation;
    numbers(archive_, rotation.x, rotation.y, rotation.z, rotation.w);
    vector(item.scale);
  }

  void tile(BakedTile& item) {
    const auto point = [this](Vec3& v) { vector(v); };
    numbers(archive_, item.key.x, item.key.z, item.digest);
    archive_.list(item.surface.vertices, point);
    archive_.list(item.surface.faces, [this](Face& face) {
      archive_.list(face.corners, [this](std::uint32_t& corner) { archive_.number(corner); });
    });
    archive_.list(item.losses, point);
  }

  void mark(MarkData& item) {
    numbers(archive_, item.id, item.kind, item.enabled, item.cost);
    fixed(item.position);
    if (item.kind == MarkKind::Link) {
      fixed(item.end);
      numbers(archive_, item.twoWay, item.userData);
    } else {
      numbers(archive_, item.low, item.high);
      archive_.list(item.outline, [this](Vec2& corner) { numbers(archive_, corner.x, corner.z); });
    }
  }

  Archive& archive_;
};

bool isWithin(double value, double low, double high) { return value >= low && value <= high; }

bool isNearEnough(const FixedPoint& point) {
  return std::ranges::all_of(point, [](double value) { return std::abs(value) <= kFarthest; });
}

// Each of these returns the rule that is broken, or null.

const char* faultIn(const Settings& settings) {
  const Walker& walker = settings.walker;
  if (settings.up != keel::detail::nearestAxis(settings.up)) return "up must be along an axis";
  if (!isWithin(settings.cellSize, 1 / kFarthest, kFarthest) ||
      settings.units.metersPerLength <= 0) {
    return "the cell size and the unit of length must be above 0";
  }
  if (!isWithin(walker.radius, kCell / 1e9, 33 * kCell) ||
      !isWithin(walker.height, kCell / 1e9, 61 * kCell) ||
      !isWithin(walker.climb, kCell / 8, 61 * kCell) || !isWithin(walker.step, 0, walker.climb) ||
      !isWithin(walker.voxel, kCell / 8, kCell) || !isWithin(walker.minGroundNormalUp, 1e-4, 1)) {
    return "the character must be one that a bake allows";
  }
  return nullptr;
}

const char* faultIn(const BakedTile& tile) {
  if (!isWithin(tile.key.x, -kMaxTileSpan, kMaxTileSpan) ||
      !isWithin(tile.key.z, -kMaxTileSpan, kMaxTileSpan)) {
    return "a tile must be within the widest level";
  }
  const Surface& surface = tile.surface;
  const Bounds allowed{{0, -kFarthest, 0}, {kTileCells, kFarthest, kTileCells}};
  if (!contains(allowed, boundsOf(surface.vertices))) return "a vertex must be in its tile";
  for (const auto& [corners, cost] : surface.faces) {
    if (corners.size() < 3 || corners.size() > DT_VERTS_PER_POLYGON)
      return "a face must have 3 to 6 corners";
    for (std::size_t at = 0; at < corners.size(); ++at) {
      if (corners[at] >= surface.vertices.size()) return "a corner must be a vertex of its tile";
      if (std::ranges::count(corners, corners[at]) > 1) return "a face's corners must differ";
    }
  }
  return nullptr;
}

const char* faultIn(const MarkData& mark) {
  if (mark.kind > MarkKind::Link) return "a mark must be an obstacle, an area or a link";
  if (!isWithin(mark.cost, 1, kMaxCost)) return "a mark's cost must be from 1 to 1000000";
  if (mark.kind != MarkKind::Link && mark.outline.size() < 3)
    return "an outline must have 3 corners or more";
  const auto isSmall = [](Vec2 corner) {
    return std::max(std::abs(corner.x), std::abs(corner.z)) <= kFarthest;
  };
  if (!isNearEnough(mark.position) || !isNearEnough(mark.end) ||
      !std::ranges::all_of(mark.outline, isSmall)) {
    return "a mark must be within the largest world";
  }
  return nullptr;
}

const char* faultIn(const Contents& all) {
  if (const char* fault = faultIn(all.settings)) return fault;
  if (!isNearEnough(all.anchor)) return "the mesh must be within the largest world";
  for (std::size_t at = 0; at < all.tiles.size(); ++at) {
    if (const char* fault = faultIn(all.tiles[at])) return fault;
    if (at > 0 && !(all.tiles[at - 1].key < all.tiles[at].key)) return "the tiles must be in order";
  }
  MarkId last;
  for (const MarkData& mark : all.marks) {
    if (const char* fault = faultIn(mark)) return fault;
    if (std::exchange(last, mark.id) >= mark.id) return "the marks must be in order";
  }
  return last.bits() > all.lastMark ? "a mark's id must have been issued" : nullptr;
}

bool checkFrame(std::span<const std::byte> bytes, Checks& check) {
  if (bytes.size() > kMaxSavedBytes) {
    return check.fail(
        ErrorCode::LimitExceeded,
        fmt::format("there are {} bytes; there must be at most {}", bytes.size(), kMaxSavedBytes));
  }
  const auto corrupt = [&check](std::string_view text) {
    return check.fail(ErrorCode::CorruptData, text);
  };
  if (bytes.size() < kHeaderSize + kSealSize) {
    return corrupt(fmt::format("there are {} bytes; a saved mesh has at least {}", bytes.size(),
                               kHeaderSize + kSealSize));
  }
  if (!std::ranges::equal(bytes.first(kMagic.size()), std::as_bytes(std::span(kMagic)))) {
    return corrupt(fmt::format("the bytes are not a saved mesh, which begins with {}", kMagic));
  }
  std::uint32_t version = 0;
  std::uint64_t size = 0;
  std::uint64_t seal = 0;
  Reader header(bytes.subspan(kMagic.size()));
  numbers(header, version, size);
  Reader(bytes.last(kSealSize)).number(seal);
  if (size != bytes.size()) {
    return corrupt(fmt::format("there are {} bytes; the header says {}", bytes.size(), size));
  }
  if (seal != hashOf(bytes.first(bytes.size() - kSealSize))) {
    return corrupt("the bytes are damaged; they do not match their seal");
  }
  return version == kVersion ||
         check.fail(
             ErrorCode::Incompatible,
             fmt::format("the version is {}; this release reads version {}", version, kVersion));
}

}  // namespace
}  // namespace detail

std::vector<std::byte> NavMesh::toBytes() const {
  const detail::LevelData& level = detail::Access::dataOf(level_);
  detail::Contents contents{level.settings, origin_, level.origin, baked_->space.anchor,
                            level.pieces};
  for (detail::Piece& piece : contents.pieces) {
    if (piece.shape.type() != ShapeType::Empty) piece.digest = detail::digestOf(piece.shape);
  }
  for (const detail::Tile& tile : baked_->tiles) contents.tiles.push_back(*tile.baked);
  for (const auto& mark : baked_->marks) contents.marks.push_back(*mark);
  contents.lastMark = baked_->lastMark;

  detail::Writer body;
  detail::Layout(body).contents(contents);

  detail::Writer file;
  for (const char letter : detail::kMagic) file.number(letter);
  file.number(detail::kVersion);
  file.number(std::uint64_t{detail::kHeaderSize + body.bytes.size() + detail::kSealSize});
  file.bytes.insert(file.bytes.end(), body.bytes.begin(), body.bytes.end());
  file.number(detail::hashOf(file.bytes));
  return std::move(file.bytes);
}

Result<NavMesh> NavMesh::fromBytes(std::span<const std::byte> bytes) {
  detail::Checks check("fromBytes");
  if (!detail::checkFrame(bytes, check)) return check.error();
  detail::Reader body(bytes.first(bytes.size() - detail::kSealSize).subspan(detail::kHeaderSize));
  detail::Contents contents;
  detail::Layout(body).contents(contents);
  const char* fault = body.fault();
  if (fault == nullptr)
    fault = body.remaining() > 0 ? "nothing may follow the marks" : detail::faultIn(contents);
  if (fault != nullptr) {
    return Error{ErrorCode::CorruptData,
                 fmt::format("fromBytes: the mesh is malformed; {}", fault)};
  }

  detail::Parts parts{contents.settings.walker, contents.settings.spaceAt(contents.anchor)};
  for (detail::BakedTile& tile : contents.tiles) {
    parts.tiles.push_back({std::make_shared<const detail::BakedTile>(std::move(tile))});
  }
  for (detail::MarkData& mark : contents.marks) {
    parts.marks.push_back(std::make_shared<const detail::MarkData>(std::move(mark)));
  }
  parts.lastMark = contents.lastMark;
  const auto baked = assemble(std::move(parts), contents.origin);
  if (!check.step(baked)) return check.error();

  auto level = std::make_shared<detail::LevelData>();
  level->settings = contents.settings;
  level->pieces = std::move(contents.pieces);
  level->origin = contents.levelOrigin;
  for (detail::Piece& piece : level->pieces) piece.origin = level->origin;
  NavMesh mesh(*baked, detail::Access::levelOf(std::move(level)));
  mesh.origin_ = contents.origin;
  return mesh;
}

}  // namespace keel::nav

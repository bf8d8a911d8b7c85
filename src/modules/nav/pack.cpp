#include "pack.hpp"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <unordered_map>

namespace keel::nav::detail {
namespace {

// Detour takes vertices as 16-bit numbers, of which this many make a cell.
constexpr float kStepsPerCell = 256;
constexpr std::size_t kCorners = DT_VERTS_PER_POLYGON;
constexpr unsigned short kNone = 0xFFFF;
constexpr unsigned short kTileEdge = 0x8000;

// Detour joins two tiles where their edges are within twice this of each other. Over a hill they
// can be more than a step apart, while two floors are never nearer than the character is tall.
float joinHeightOf(const Walker& walker) { return 0.4F * walker.height; }

bool isOnSide(Vec3 vertex, std::size_t side) {
  return (side % 2 == 0 ? vertex.x : vertex.z) == (side == 1 || side == 2 ? kTileCells : 0);
}

std::optional<std::size_t> sideOf(Vec3 a, Vec3 b) {
  for (std::size_t side = 0; side < 4; ++side) {
    if (isOnSide(a, side) && isOnSide(b, side)) return side;
  }
  return std::nullopt;
}

// Returns the fractions along an edge of the tile at which the tile beyond it has vertices.
std::vector<float> verticesFacing(Vec3 a, Vec3 b, std::size_t side, const Surface& beyond,
                                  float height) {
  const auto place = [side](Vec3 v) { return side % 2 == 0 ? v.z : v.x; };
  const float margin = kCutTolerance / std::abs(place(b) - place(a));
  std::vector<float> fractions;
  for (const Vec3 vertex : beyond.vertices) {
    if (!isOnSide(vertex, (side + 2) % 4)) continue;
    const float fraction = (place(vertex) - place(a)) / (place(b) - place(a));
    if (fraction > margin && fraction < 1 - margin &&
        std::abs(a.y + (b.y - a.y) * fraction - vertex.y) <= height) {
      fractions.push_back(fraction);
    }
  }
  std::ranges::sort(fractions);
  return fractions;
}

// Detour has room to join an edge of a tile to three polygons beyond it, and silently leaves out
// the rest. So edges are divided until none faces more than two.
void divideSharedEdges(Surface& surface, const Neighbours& neighbours, float height) {
  std::vector<std::uint32_t> ring;
  for (Face& face : surface.faces) {
    ring.clear();
    for (std::size_t at = 0; at < face.corners.size(); ++at) {
      const Vec3 a = surface.vertices[face.corners[at]];
      const Vec3 b = surface.vertices[face.corners[(at + 1) % face.corners.size()]];
      ring.push_back(face.corners[at]);
      const std::optional<std::size_t> side = sideOf(a, b);
      if (!side || neighbours[*side] == nullptr) continue;
      const std::vector<float> fractions = verticesFacing(a, b, *side, *neighbours[*side], height);
      for (std::size_t next = 1; next < fractions.size(); next += 2) {
        ring.push_back(static_cast<std::uint32_t>(surface.vertices.size()));
        surface.vertices.push_back(a + (b - a) * fractions[next]);
      }
    }
    face.corners = ring;
  }
}

// Returns each face's corners, and then what is beyond each of its edges.
std::vector<unsigned short> polygonsOf(const Surface& surface) {
  const auto forEachEdge = [&surface](const auto& visit) {
    for (std::size_t face = 0; face < surface.faces.size(); ++face) {
      const std::vector<std::uint32_t>& ring = surface.faces[face].corners;
      for (std::size_t at = 0; at < ring.size(); ++at) {
        visit(face, at, ring[at], ring[(at + 1) % ring.size()]);
      }
    }
  };
  std::unordered_map<std::uint64_t, unsigned short> owners;
  forEachEdge([&](std::size_t face, std::size_t, std::uint32_t from, std::uint32_t to) {
    owners.emplace(edgeKey(from, to), static_cast<unsigned short>(face));
  });
  std::vector<unsigned short> polygons(2 * kCorners * surface.faces.size(), kNone);
  forEachEdge([&](std::size_t face, std::size_t at, std::uint32_t from, std::uint32_t to) {
    unsigned short* slot = &polygons[2 * kCorners * face + at];
    slot[0] = static_cast<unsigned short>(from);
    if (const auto other = owners.find(edgeKey(to, from)); other != owners.end()) {
      slot[kCorners] = other->second;
    } else if (const auto side = sideOf(surface.vertices[from], surface.vertices[to])) {
      slot[kCorners] = static_cast<unsigned short>(kTileEdge | *side);
    }
  });
  return polygons;
}

// Links, as the arrays that Detour takes.
struct LinkArrays {
  LinkArrays(std::span<const PlacedLink> links, dtNavMeshCreateParams& params)
      : radii(links.size(), kCell), flags(links.size(), 1), areas(links.size()) {
    for (const auto& [start, end, twoWay, mark] : links) {
      ends.insert(ends.end(), {start.x, start.y, start.z, end.x, end.y, end.z});
      directions.push_back(twoWay ? DT_OFFMESH_CON_BIDIR : 0);
      marks.push_back(mark);
    }
    params.offMeshConVerts = ends.data();
    params.offMeshConRad = radii.data();
    params.offMeshConFlags = flags.data();
    params.offMeshConAreas = areas.data();
    params.offMeshConDir = directions.data();
    params.offMeshConUserID = marks.data();
    params.offMeshConCount = static_cast<int>(links.size());
  }

  std::vector<float> ends, radii;
  std::vector<unsigned short> flags;
  std::vector<unsigned char> areas, directions;
  std::vector<unsigned> marks;
};

}  // namespace

// The tile has no bounding volume tree, since Detour's would be counted in the fine steps of the
// vertices, and overflow in a tile that is taller than it is wide.
std::optional<PackedTile> packTile(TileKey key, Surface surface, const Neighbours& neighbours,
                                   std::span<const PlacedLink> links, const Walker& walker) {
  if (surface.faces.empty()) return PackedTile{};
  divideSharedEdges(surface, neighbours, 2 * joinHeightOf(walker) / kCell);
  limitCorners(surface, kCorners);
  if (surface.vertices.size() + 2 * links.size() >= kNone || surface.faces.size() >= kTileEdge) {
    return std::nullopt;
  }

  const Bounds extent = boundsOf(surface.vertices);
  const float heightStep = std::max(extent.high.y - extent.low.y, 1.0F) / kNone;
  std::vector<unsigned short> vertices;
  for (const Vec3 v : surface.vertices) {
    for (const float steps :
         {v.x * kStepsPerCell, (v.y - extent.low.y) / heightStep, v.z * kStepsPerCell}) {
      vertices.push_back(static_cast<unsigned short>(std::lround(steps)));
    }
  }
  const std::vector<unsigned short> polygons = polygonsOf(surface);
  const std::vector<unsigned short> flags(surface.faces.size(), 1);
  const std::vector<unsigned char> areas(surface.faces.size());

  dtNavMeshCreateParams params{};
  const LinkArrays linkArrays(links, params);
  params.verts = vertices.data();
  params.vertCount = static_cast<int>(surface.vertices.size());
  params.polys = polygons.data();
  params.polyFlags = flags.data();
  params.polyAreas = areas.data();
  params.polyCount = static_cast<int>(surface.faces.size());
  params.nvp = DT_VERTS_PER_POLYGON;
  params.tileX = key.x;
  params.tileY = key.z;
  std::ranges::copy(floats(key.toMesh({0, extent.low.y, 0})), params.bmin);
  std::ranges::copy(floats(key.toMesh({kTileCells, extent.high.y, kTileCells})), params.bmax);
  params.walkableHeight = walker.height;
  params.walkableRadius = walker.radius;
  params.walkableClimb = joinHeightOf(walker);
  params.cs = kCell / kStepsPerCell;
  params.ch = kCell * heightStep;

  unsigned char* bytes = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&params, &bytes, &size)) return std::nullopt;
  PackedTile packed{{bytes, bytes + size}};
  dtFree(bytes);
  for (const Face& face : surface.faces) packed.costs.push_back(face.cost);
  return packed;
}

}  // namespace keel::nav::detail

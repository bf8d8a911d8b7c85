// A snapshot's changes from another, as bytes that stand alone.
//
// A delta names its base by the state hash. It borrows the shapes that the base's colliders have,
// and stores an edited map or terrain as a patch to the one before.
#include <algorithm>
#include <map>

#include "schema/decoder.hpp"
#include "snapshot/changes.hpp"
#include "snapshot/snapshot_codec.hpp"
#include "support/allowance.hpp"

namespace keel {
namespace detail {
namespace {

// The shapes that one delta patches have at most this many bytes in all.
constexpr std::size_t kMostPatched = std::size_t{1} << 28;

struct BaseName {
  std::uint64_t stepCount{}, stateHash{};
  std::optional<std::uint64_t> solverSeal{};  // if the delta builds on the solver part
};

struct BorrowedShape {
  ColliderId collider{};
  Vector<std::byte> patch{};  // empty if the shape is that collider's own
};

}  // namespace

KEEL_TABLE(BaseName, KEEL_ROW(stepCount), KEEL_ROW(stateHash), KEEL_ROW(solverSeal));
KEEL_TABLE(BorrowedShape, KEEL_ROW(collider, .required = true), KEEL_ROW(patch));

namespace {

bool hasPoints(const Shape& shape) { return ShapeAccess::shared(shape) != nullptr; }

std::vector<std::byte> definitionOf(const Shape& shape) {
  Catalog catalog;
  catalog.indexOf(shape);
  return catalog.takeDefinitions();
}

const Shape* shapeIn(const SnapshotData* data, ColliderId id) {
  if (data == nullptr) return nullptr;
  if (!data->image) {
    const ColliderRecord* collider = data->state.colliders.find(id);
    return collider != nullptr ? &collider->desc().shape : nullptr;
  }
  const Vector<SavedCollider>& all = data->image->of(Colliders{}).objects;
  const auto found = std::ranges::lower_bound(all, id, {}, &SavedCollider::id);
  return found != all.end() && found->id == id ? &found->desc.shape : nullptr;
}

// Decides, for each shape that the changes will name, whether the base can supply it.
class ShapeLender {
 public:
  ShapeLender(const SnapshotData& base, Catalog& catalog) : base_(base), catalog_(catalog) {}

  void offer(const SavedCollider& collider) {
    const Shape& shape = collider.desc.shape;
    const Shape* old = shapeIn(&base_, collider.id);
    if (!hasPoints(shape) || (old != nullptr && sameBits(*old, shape)) || catalog_.knows(shape))
      return;
    if (const ColliderId owner = ownerOf(shape)) return lend(shape, {owner});
    if (old == nullptr || old->type() != shape.type()) return;
    const std::vector<std::byte> before = definitionOf(*old);
    patched_ += before.size();
    if (patched_ > kMostPatched) return;
    std::vector<std::byte> patch;
    ByteWriter out(patch);
    PatchBase(before).writePatch(definitionOf(shape), out);
    lend(shape, {collider.id, {out.written().begin(), out.written().end()}});
  }

  Vector<BorrowedShape> lent;

 private:
  void lend(const Shape& shape, BorrowedShape how) {
    catalog_.adopt(shape);
    lent.push_back(std::move(how));
  }

  ColliderId ownerOf(const Shape& shape) {
    const auto note = [this](ColliderId id, const Shape& each) {
      if (hasPoints(each)) owners_->try_emplace(digestOf(each), id);
    };
    if (!owners_) {
      owners_.emplace();
      base_.state.colliders.forEach(
          [&](const ColliderRecord& each) { note(each.id, each.desc().shape); });
      if (base_.image) {
        for (const SavedCollider& each : base_.image->of(Colliders{}).objects)
          note(each.id, each.desc.shape);
      }
    }
    const auto found = owners_->find(digestOf(shape));
    return found != owners_->end() ? found->second : ColliderId{};
  }

  const SnapshotData& base_;
  Catalog& catalog_;
  std::optional<std::map<Digest, ColliderId>> owners_;
  std::size_t patched_{};
};

bool borrowShapes(std::span<const BorrowedShape> borrowed, const SnapshotData* base,
                  Definitions& definitions) {
  std::size_t patched = 0;
  return std::ranges::all_of(borrowed, [&](const BorrowedShape& each) {
    const Shape* shape = shapeIn(base, each.collider);
    if (shape == nullptr || !hasPoints(*shape)) return false;
    if (each.patch.empty()) {
      definitions.shapes.push_back(*shape);
      return true;
    }
    const std::vector<std::byte> before = definitionOf(*shape);
    const std::size_t count = definitions.shapes.size();
    ByteReader in(each.patch);
    return (patched += before.size()) <= kMostPatched && definitions.read(applyPatch(before, in)) &&
           in.finished() && definitions.shapes.size() == count + 1;
  });
}

bool checkBase(const BaseName& wanted, const Snapshot& base, Checker& check) {
  if (wanted.stateHash != base.stateHash()) {
    return check.refuse(
        ErrorCode::Incompatible, "base",
        "has the state hash {:016x}, at step {}; the delta needs {:016x}, at step {}",
        base.stateHash(), base.stepCount(), wanted.stateHash, wanted.stepCount);
  }
  return !wanted.solverSeal ||
         (!base.empty() && wanted.solverSeal == sealOf(SnapshotAccess::read(base)->solverPart)) ||
         check.refuse(ErrorCode::Incompatible, "base",
                      "has the right state, but not the solver part that the delta builds on");
}

}  // namespace
}  // namespace detail

std::vector<std::byte> Snapshot::toDelta(const Snapshot& base) const {
  using namespace detail;
  if (empty()) return {};
  ImagePair images = imagesToCompare(base.data_.get(), *data_);
  images.sharesOptions = false;  // a base with the same state may be another solver's
  BaseName name{base.stepCount(), base.stateHash()};
  PatchBase solverBase;
  Catalog catalog;
  Vector<BorrowedShape> borrowed;
  if (!base.empty()) {
    ShapeLender lender(*base.data_, catalog);
    for (const SavedCollider& collider : images.now->of(Colliders{}).objects)
      lender.offer(collider);
    borrowed = std::move(lender.lent);
    if (data_->hasSolverPart && base.data_->hasSolverPart) {
      name.solverSeal = sealOf(base.data_->solverPart);
      solverBase = PatchBase(base.data_->solverPart);
    }
  }

  std::vector<std::byte> changes;
  ByteWriter changesOut(changes);
  writeChanges(images, solverBase, *data_, changesOut, catalog);
  const std::uint64_t points = pointsToBuild(*images.now);
  catalog.padFor(points - std::min(points, pointsToBuild(*images.then)), changesOut.size(),
                 data_->image ? data_->storedBytes : kMaxBytes);
  return enveloped(kDeltaMagic, [&](ByteWriter& out) {
    Encoder(out, &catalog)(name, borrowed, catalog.takeDefinitions());
    out.putBytes(changesOut.written());
  });
}

Result<Snapshot> Snapshot::fromDelta(std::span<const std::byte> bytes, const Snapshot& base) {
  using namespace detail;
  Checker check("Snapshot::fromDelta");
  Definitions definitions;
  ByteReader in(openEnvelope(bytes, kDeltaMagic, definitions.version, check));
  BaseName name;
  Vector<BorrowedShape> borrowed;
  const bool isNamed = Decoder(in, definitions)(name, borrowed);
  if (isNamed && name.stateHash == 0 && !base.empty()) return fromDelta(bytes, {});
  if (isNamed && !checkBase(name, base, check)) return check.error();
  if (!borrowShapes(borrowed, base.data_.get(), definitions) ||
      !definitions.read(in.getBytes(in.getCount(1))))
    in.fail();
  Snapshot snapshot = in.ok() ? readChanges(in, definitions, base) : Snapshot{};
  if (!checkFinished(in, check)) return check.error();

  // A restore may build what the base has, and what these bytes would allow by themselves.
  const std::uint64_t points = base.empty() ? 0 : pointsToBuild(*base.data_->toImage());
  SnapshotAccess::overwrite(snapshot).storedBytes = kPointAllowance.paddingFor(
      points + kPointAllowance.resolve(limits::kInProportion, bytes.size()), 0);
  return snapshot;
}

Result<std::uint64_t> Snapshot::baseStepOf(std::span<const std::byte> delta) {
  using namespace detail;
  Checker check("Snapshot::baseStepOf");
  Definitions definitions;
  ByteReader in(openEnvelope(delta, kDeltaMagic, definitions.version, check));
  BaseName name;
  if (Decoder(in, definitions)(name)) return name.stepCount;
  checkFinished(in, check);
  return check.error();
}

}  // namespace keel

// Lists all that differs between two snapshots, whose objects need not have the same ids.
#include <array>
#include <map>
#include <unordered_map>

#include "keel/difference.hpp"
#include "schema/listing.hpp"
#include "snapshot/alignment.hpp"
#include "snapshot/snapshots.hpp"

namespace keel {

using namespace detail;

namespace {

// A kind may refer only to those before it, or to itself, so each is paired and then compared.
class DifferenceList {
 public:
  DifferenceList(const Image& a, const Image& b, float tolerance)
      : images_{&a, &b}, listing_(*this, tolerance) {}

  std::vector<Difference> list() {
    AllKinds::forEach([this]<class K>(K kind) {
      this->listObjects(kind);
      forEachRow<typename K::ExtraState>([&](const auto& row) {
        this->listStates(images_[0]->of(kind).extraState.*row.member,
                         images_[1]->of(kind).extraState.*row.member);
      });
    });
    blame([] { return Difference{.object = "world"}; },
          [&] { listing_.compare(images_[0]->globals, images_[1]->globals); });
    blame([] { return Difference{.object = "the world's options"}; },
          [&] { listing_.compare(images_[0]->options, images_[1]->options); });
    return std::move(found_);
  }

  bool pairsHaveTheSameIds() const { return sameIds_; }

  // What a `Listing` needs.

  template <class Tag>
  Id<Tag> partnerOf(Id<Tag> id, std::size_t side = 0) const {
    const Partners& partners = partners_[side][kPositionOf<Tag>];
    const auto found = partners.find(id.bits());
    return Id<Tag>::fromBits(found != partners.end() ? found->second : 0);
  }

  template <class Tag>
  bool corresponds(const Id<Tag>& a, const Id<Tag>& b) const {
    return a && b ? partnerOf(a) == b : a == b;
  }

  template <class Tag>
  std::string text(const Id<Tag>& id, std::size_t side) const {
    std::string words = valueText(id);
    AllKinds::forEach([&]<class K>(K kind) {
      if constexpr (std::is_same_v<decltype(K::Saved::id), Id<Tag>>) {
        const auto& objects = images_[side]->of(kind).objects;
        const auto found = std::ranges::lower_bound(objects, id, {}, &K::Saved::id);
        if (found != objects.end() && found->id == id)
          words = objectText(K::kName, K::nameOf(*found), id);
      }
    });
    return words;
  }

  void differ(const auto& words) {
    ++count_;
    if (!isCounting_) found_.push_back(words());
  }

 private:
  using Partners = std::unordered_map<std::uint64_t, std::uint64_t>;
  using Indices = std::array<std::vector<std::size_t>, 2>;

  template <class Tag, class... Kinds>
  static constexpr std::size_t positionIn(KindList<Kinds...> /*list*/) {
    constexpr std::array kHasIt{std::is_same_v<decltype(Kinds::Saved::id), Id<Tag>>...};
    return static_cast<std::size_t>(std::find(kHasIt.begin(), kHasIt.end(), true) - kHasIt.begin());
  }

  template <class Tag>
  static constexpr std::size_t kPositionOf = positionIn<Tag>(AllKinds{});

  template <class Tag>
  void pairUp(Id<Tag> a, Id<Tag> b) {
    partners_[0][kPositionOf<Tag>][a.bits()] = b.bits();
    partners_[1][kPositionOf<Tag>][b.bits()] = a.bits();
    sameIds_ = sameIds_ && a == b;
  }

  template <class Saved>
  static BodyId ownerOf(const Saved& saved) {
    if constexpr (requires { saved.body; }) {
      return saved.body;
    } else if constexpr (requires { saved.desc.chassis; }) {
      return BodyId::fromBits(saved.desc.chassis.bits());
    } else {
      return {};
    }
  }

  template <class Saved>
  bool isOfUnpairedBody(const Saved& saved, std::size_t side) const {
    return ownerOf(saved) && !partnerOf(ownerOf(saved), side);
  }

  // Objects are paired within groups of one name and one body. Two that are left over, and differ
  // in nothing else, are one that was renamed.
  template <class K>
  void pairObjects(K kind) {
    const auto& a = images_[0]->of(kind).objects;
    const auto& b = images_[1]->of(kind).objects;
    const auto unlikeness = [&](std::size_t x, std::size_t y) {
      count_ = 0;
      isCounting_ = true;
      listing_.compare(a[x], b[y]);
      isCounting_ = false;
      return count_;
    };
    std::map<std::pair<std::string_view, BodyId>, Indices> groups;
    for (std::size_t x = 0; x < a.size(); ++x) {
      if (!isOfUnpairedBody(a[x], 0))
        groups[{K::nameOf(a[x]), partnerOf(ownerOf(a[x]))}][0].push_back(x);
    }
    for (std::size_t y = 0; y < b.size(); ++y)
      groups[{K::nameOf(b[y]), ownerOf(b[y])}][1].push_back(y);
    for (const auto& group : groups) {
      alignInOrder(group.second[0], group.second[1], unlikeness,
                   [&](std::size_t x, std::size_t y) { this->pairUp(a[x].id, b[y].id); });
    }

    Indices left;
    for (std::size_t side = 0; side < 2; ++side) {
      const auto& objects = side == 0 ? a : b;
      for (std::size_t at = 0; at < objects.size(); ++at) {
        if (!partnerOf(objects[at].id, side) && !isOfUnpairedBody(objects[at], side))
          left[side].push_back(at);
      }
    }
    alignInOrder(left[0], left[1], unlikeness, [&](std::size_t x, std::size_t y) {
      if (unlikeness(x, y) == 0) this->pairUp(a[x].id, b[y].id);
    });
  }

  template <class K>
  void listObjects(K kind) {
    pairObjects(kind);
    const auto& others = images_[1]->of(kind).objects;
    for (std::size_t side = 0; side < 2; ++side) {
      for (const auto& saved : images_[side]->of(kind).objects) {
        const auto partner = partnerOf(saved.id, side);
        if (isOfUnpairedBody(saved, side) || (partner && side == 1)) continue;
        blame([&] { return this->subjectOf(saved, side); },
              [&] {
                if (!partner) {
                  found_.push_back({.first = side == 0 ? "present" : "absent",
                                    .second = side == 0 ? "absent" : "present"});
                  return;
                }
                const auto& other = *std::ranges::lower_bound(others, partner, {}, &K::Saved::id);
                this->compareNames(K::nameOf(saved), K::nameOf(other));
                listing_.compare(saved, other);
              });
      }
    }
  }

  // A list of what a kind keeps for some bodies, in ascending id, is compared if its table has
  // `kListed`.
  template <class Item>
  void listStates(const Vector<Item>& a, const Vector<Item>& b) {
    if constexpr (requires { Schema<Item>::kListed; }) {
      for (const Item& item : a) {
        const auto other = std::ranges::lower_bound(b, partnerOf(item.id), {}, &Item::id);
        if (other == b.end() || other->id != partnerOf(item.id)) continue;
        const auto subject = [&] {
          return Difference{
              .body = item.id,
              .object = fmt::format("{} {}", Schema<Item>::kSubject, this->text(item.id, 0))};
        };
        blame(subject, [&] { listing_.compare(item, *other); });
      }
    }
  }

  void compareNames(std::string_view a, std::string_view b) {
    if (a == b) return;
    found_.push_back(
        {.field = "name", .first = valueText(std::string(a)), .second = valueText(std::string(b))});
  }

  template <class Saved>
  Difference subjectOf(const Saved& saved, std::size_t side) const {
    Difference subject{.body = ownerOf(saved), .object = text(saved.id, side)};
    if (subject.body) subject.object += " of " + text(subject.body, side);
    if constexpr (std::is_same_v<decltype(saved.id), BodyId>) subject.body = saved.id;
    return subject;
  }

  // Says which object the differences that `compare` finds are in.
  void blame(const auto& subjectOfThem, const auto& compare) {
    const std::size_t before = found_.size();
    compare();
    if (found_.size() == before) return;
    const Difference subject = subjectOfThem();
    for (Difference& each : std::span(found_).subspan(before)) {
      each.stepCount = images_[0]->globals.stepCount;
      each.body = subject.body;
      each.object = subject.object;
    }
  }

  std::array<const Image*, 2> images_;
  Listing<DifferenceList> listing_;
  std::array<std::array<Partners, AllKinds::kCount>, 2> partners_;
  bool sameIds_{true};
  bool isCounting_{};
  std::size_t count_{};
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> listDifferences(const Snapshot& first, const Snapshot& second,
                                        const DifferenceOptions& options) {
  const SnapshotData* a = SnapshotAccess::read(first);
  const SnapshotData* b = SnapshotAccess::read(second);
  if (a != nullptr && b != nullptr) {
    const std::shared_ptr<const Image> imageA = a->toImage();
    const std::shared_ptr<const Image> imageB = b->toImage();
    DifferenceList list(*imageA, *imageB, std::max(0.0F, options.tolerance.value_or(0)));
    std::vector<Difference> found = list.list();
    if (!found.empty() || options.tolerance || !list.pairsHaveTheSameIds()) return found;
  }
  const std::optional<Difference> hidden = firstDifference(first, second);
  return hidden ? std::vector{*hidden} : std::vector<Difference>{};
}

}  // namespace keel

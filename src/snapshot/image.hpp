// The portable part of a snapshot, as it is stored: for each kind, plain lists in ascending id,
// with nothing that can be derived. Bytes, comparisons and restores into another world all go
// through it.
#pragma once

#include <cstdint>
#include <optional>

#include "core/configuration.hpp"
#include "kinds/list.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

KEEL_CLOSED_TABLE(Origin, KEEL_ROW(x), KEEL_ROW(y), KEEL_ROW(z));
KEEL_TABLE(IdCounters, KEEL_ROW(serial), KEEL_ROW(freeSlots));

// Users know the value in game units as `gravity`. The revision counts edits, by amounts that
// differ between releases, so like the hash a comparison leaves it out.
KEEL_TABLE(Globals,
           Row(&Self::gameGravity,
               {.key = "gravity", .unit = Unit::Length, .range = within(limits::kMaxAcceleration)}),
           Row(&Self::gravity,
               {.key = "siGravity", .range = within(limits::kMaxAcceleration), .hidden = true}),
           KEEL_ROW(origin), KEEL_ROW(stepCount), KEEL_ROW(time), KEEL_ROW(lastDt),
           KEEL_ROW(geometryRevision, .label = true),
           KEEL_ROW(up, .since = 2, .form = VectorForm::Direction),
           KEEL_ROW(characterMode, .since = 2));

/// All that is saved of one kind.
template <class K>
struct Section {
  Vector<typename K::Saved> objects{};
  IdCounters ids{};
  typename K::ExtraState extraState{};
};

template <class K>
struct Schema<Section<K>> {
  KEEL_ROWS(Section<K>, KEEL_ROW(objects), KEEL_ROW(ids), KEEL_ROW(extraState));
};

template <class K>
struct SectionHolder {
  Section<K> section{};
};

template <class List>
struct ImageOf;

template <class... Kinds>
struct ImageOf<KindList<Kinds...>> : SectionHolder<Kinds>... {
  template <class K>
  Section<K>& of(K /*kind*/) {
    return SectionHolder<K>::section;
  }

  template <class K>
  const Section<K>& of(K /*kind*/) const {
    return SectionHolder<K>::section;
  }

  Globals globals{};
  Configuration options{};
  std::uint64_t stateHash{};
};

template <class... Kinds>
struct Schema<ImageOf<KindList<Kinds...>>> {
  using Whole = ImageOf<KindList<Kinds...>>;
  KEEL_ROWS(Whole, KEEL_ROW(globals), KEEL_ROW(options), KEEL_ROW(stateHash),
            Row(&SectionHolder<Kinds>::section,
                RowInfo{.key = Kinds::kPlural, .since = Kinds::kSince})...);
};

using Image = ImageOf<AllKinds>;

/// `rehashTables` must have run since the state was last edited.
Image imageOf(const State& state, const Configuration& configuration);

/// Returns the image without its lists of objects.
Image outlineOf(const State& state, const Configuration& configuration);

/// Returns how many points of hulls and outlines a restore of the image would build.
std::uint64_t pointsToBuild(const Image& image);

/// Checks everything in an image, as input from outside, for a world with the same dimension and
/// units. Returns nothing after refusing through `check`. It leaves that world's state alone.
std::optional<State> stateFrom(const Image& image, World& world, Checker& check);

}  // namespace keel::detail

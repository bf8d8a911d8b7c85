// The functions of the public enums and holders that follow from their tables.
#include "schema/tables/bodies.hpp"
#include "schema/tables/fields.hpp"
#include "schema/tables/joints.hpp"
#include "schema/tables/options.hpp"

namespace keel {

std::string_view toString(BodyType type) { return detail::nameOf(type); }
std::string_view toString(CcdMode mode) { return detail::nameOf(mode); }
std::string_view toString(Determinism tier) { return detail::nameOf(tier); }

std::string_view toString(JointType type) { return detail::nameOfAlternative<JointKind>(type); }

JointKind::JointKind(const GeneralJoint& general)
    : type_(JointType::General), general_(std::make_shared<const GeneralJoint>(general)) {}

bool JointKind::operator==(const JointKind& other) const {
  return type_ == other.type_ && detail::visitBoth(*this, other, std::equal_to());
}

bool FieldLaw::operator==(const FieldLaw& other) const {
  return type_ == other.type_ && detail::visitBoth(*this, other, std::equal_to());
}

}  // namespace keel

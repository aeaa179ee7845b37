// A type as the source declares it, with the offsets that its compiler chose.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "reference/evaluator/scalar.hpp"
#include "reference/launch.hpp"

namespace clgauge::evaluator {

struct DataType;
using SharedType = std::shared_ptr<const DataType>;

struct Field {
  std::string name;  // empty for an anonymous member
  std::size_t offset;
  SharedType type;
};

struct DataType {
  enum class Kind : std::uint8_t { Opaque, Scalar, Vector, Array, Struct, Union, Pointer };
  Kind kind = Kind::Opaque;
  std::string name;
  std::size_t size = 0;
  bool is_const = false;
  Scalar scalar{};
  std::size_t count = 0;  // of lanes or elements
  SharedType element{};   // also what a pointer points to
  Space space = Space::Private;
  std::vector<Field> fields{};
  bool is_restrict = false;
  bool has_open_size = false;  // an enum or a bool
};

// Tells the struct types of one program apart; 0 is none.
using Record = std::uint16_t;

// What a type has at an offset.
enum class Holder : std::uint8_t { Number, Union, Padding };
Holder holder_at(const DataType& type, std::size_t offset);

// Whether that holds for the type, or for one that it contains or points to.
bool any_part_of(const DataType& type, bool (*holds)(const DataType&));

// One number inside a type.
struct Leaf {
  std::string path;  // such as ".mean.x"; empty for a scalar
  std::size_t offset;
  Scalar scalar;
};

inline constexpr std::size_t kLargestElement = std::size_t{1} << 20U;

// By offset. A union counts as its largest member. Throws Stop past kLargestElement bytes.
std::vector<Leaf> leaves_of(const DataType& type);

}  // namespace clgauge::evaluator

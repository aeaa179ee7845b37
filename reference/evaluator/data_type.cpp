#include "reference/evaluator/data_type.hpp"

#include <algorithm>

#include "reference/evaluator/stop.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

std::string lane_name(std::size_t lane, std::size_t lanes) {
  return lanes <= 4 ? formatted(".{}", "xyzw"[lane]) : formatted(".s{:x}", lane);
}

void collect(const DataType& type, const std::string& path, std::size_t offset,
             std::vector<Leaf>& leaves) {
  using enum DataType::Kind;
  if (type.kind == Scalar) leaves.push_back({path, offset, type.scalar});
  for (std::size_t i = 0; i < type.count; ++i) {
    collect(*type.element,
            path + (type.kind == Vector ? lane_name(i, type.count) : formatted("[{}]", i)),
            offset + i * type.element->size, leaves);
  }
  const auto largest =
      std::ranges::max_element(type.fields, {}, [](const Field& f) { return f.type->size; });
  for (const Field& field : type.fields) {
    if (type.kind != Union || &field == &*largest)
      collect(*field.type, field.name.empty() ? path : path + "." + field.name,
              offset + field.offset, leaves);
  }
}

}  // namespace

Holder holder_at(const DataType& type, std::size_t offset) {
  if (type.kind == DataType::Kind::Union) return Holder::Union;
  if (type.kind == DataType::Kind::Array && type.element->size != 0)
    return holder_at(*type.element, offset % type.element->size);
  for (const Field& field : type.fields) {
    if (offset - field.offset < field.type->size)
      return holder_at(*field.type, offset - field.offset);
  }
  return type.fields.empty() ? Holder::Number : Holder::Padding;
}

bool any_part_of(const DataType& type, bool (*holds)(const DataType&)) {
  return holds(type) || (type.element && any_part_of(*type.element, holds)) ||
         std::ranges::any_of(type.fields,
                             [&](const Field& field) { return any_part_of(*field.type, holds); });
}

std::vector<Leaf> leaves_of(const DataType& type) {
  if (type.size > kLargestElement)
    throw Stop(Stop::Kind::Unsupported,
               formatted("{}, which is larger than the limit of 1 MiB", type.name));
  std::vector<Leaf> leaves;
  collect(type, "", 0, leaves);
  return leaves;
}

}  // namespace clgauge::evaluator

#include "reference/evaluator/program.hpp"

#include <algorithm>

#include "reference/formatting.hpp"

namespace clgauge::evaluator {

std::string element_name(const Program& program, Address address) {
  if (object_at(address) == 0 || object_at(address) >= program.objects.size())
    return "a stray address";
  const Object& object = program.objects[object_at(address)];
  const std::int64_t offset = offset_at(address);
  if (!object.element || object.element->size == 0) return object.name;
  const auto size = static_cast<std::int64_t>(object.element->size);
  const std::int64_t inside = (offset % size + size) % size;
  std::string name = object.is_array || inside != offset
                         ? formatted("{}[{}]", object.name, (offset - inside) / size)
                         : object.name;
  if (object.element->size > kLargestElement) return name;
  const std::vector<Leaf> leaves = leaves_of(*object.element);
  const auto leaf = std::ranges::find(leaves, static_cast<std::size_t>(inside), &Leaf::offset);
  return leaf != leaves.end() ? name + leaf->path : formatted("byte {} of {}", inside, name);
}

}  // namespace clgauge::evaluator

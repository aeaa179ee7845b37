// Lists that keep their order and hold each value once.
#pragma once

#include <algorithm>
#include <vector>

namespace clgauge {

template <class Value>
void add_if_new(std::vector<Value>& list, const Value& value) {
  if (!std::ranges::contains(list, value)) list.push_back(value);
}

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace clgauge

// All that the inputs of a case depend on, besides their index.
#pragma once

#include <map>

#include "reference/function.hpp"

namespace clgauge {

struct InputSettings {
  std::uint64_t samples = 0;
  std::uint64_t seed = 0;
  std::optional<std::array<double, 2>> range;  // of every floating argument, ends included
  double search_seconds = 0;                   // for each case
  // Where searches start: the worst inputs of an earlier run, by `lead_key`.
  std::map<std::string, std::vector<Operands>> leads{};
};

inline std::string lead_key(const Function& function, const Format& type) {
  return function.name + "/" + std::string(type.name);
}

}  // namespace clgauge

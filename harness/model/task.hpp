// The units of work that a worker takes.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>

#include "harness/model/case.hpp"
#include "harness/translate/probe.hpp"

namespace clgauge {

// A case with the options that its flag set means on one device.
struct Task {
  Case what;
  std::string options;
  std::shared_ptr<const KernelProbe> user_kernel{};
  std::string image{};  // the file that holds its kernel, if that was built ahead
};

// Tasks that share programs. Those of one function and type are adjacent, and share a sweep.
using Job = std::vector<Task>;

using Tasks = std::span<const Task* const>;

// The first item, and those after it that have its kind, function and type. A whole kernel is
// alone.
template <class Item, class CaseOf>
std::span<const Item> leading_sweep(std::span<const Item> items, CaseOf case_of) {
  const Case& first = std::invoke(case_of, items.front());
  const auto differs = [&](const Case& other) {
    return other.function != first.function || other.type != first.type ||
           other.kind != first.kind || (other.is_whole_kernel() && &other != &first);
  };
  return {items.begin(), std::ranges::find_if(items, differs, case_of)};
}

}  // namespace clgauge

// From the user's selection options to the list of cases.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/input_settings.hpp"
#include "harness/translate/probe.hpp"

namespace clgauge {

// As typed. An empty list selects whatever the suite has.
struct Selection {
  std::string suite = "smoke";
  std::vector<std::string> functions;
  std::vector<std::string> families;
  std::vector<std::string> types;
  std::vector<std::string> widths;
  std::vector<std::string> kernels;
  std::vector<std::string> flags;
  std::vector<std::string> cases;
  std::optional<std::string> options;
  std::optional<std::string> samples;
  std::optional<std::string> range;
  std::optional<std::string> seed;
  std::optional<std::string> search;
  std::optional<std::string> search_from;
  std::optional<std::string> generate;
};

struct Plan {
  std::vector<Case> cases;  // never empty; by function, type, flag set and width
  InputSettings inputs;
  std::string custom_options;
  std::shared_ptr<const KernelProbe> user_kernel{};  // of the `check/` cases
  std::optional<Version> language{};  // an offline compiler's, in the place of the device's newest
  // After the cases, generated kernels run for this long under these flag sets.
  std::uint64_t generate_seconds = 0;
  std::vector<std::string> generate_flags{};
  // The one case that shows whether a device refuses correct rounding where it must. It is chosen
  // before the plan is divided into shards.
  std::string refusal_case{};
};

// Throws UsageError.
Plan make_plan(const Selection& selection);
// The cases of `check`, which reads only the selection's flags, options and seed.
Plan make_check_plan(const Selection& selection, const std::string& kernel_name);

// From the bit patterns that results record. Throws UsageError.
Operands parse_operands(const Overload& overload, const std::vector<std::string>& bits);

}  // namespace clgauge

#include "harness/report/comparison_text.hpp"

#include <set>

#include "harness/base/text.hpp"
#include "harness/report/faults.hpp"
#include "harness/report/summary.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kDriftsShown = 10;

std::string move_text(const Move& move) {
  const auto or_closer = [](const std::string& value) {
    return value.empty() ? "a closer result" : value;
  };
  return formatted("({}) gave {}, and now {}", join(move.inputs, ", "), or_closer(move.before),
                   or_closer(move.after));
}

void print_drifts(std::ostream& out, const std::vector<Drift>& drifts, bool all) {
  std::set<std::string> functions;
  std::size_t shown = 0;
  for (const Drift& drift : drifts) {
    if (!all && (shown == kDriftsShown ||
                 !functions.insert(part_of(drift.after->id, kFunctionPart)).second))
      continue;
    out << (shown++ == 0 ? "\n" : "")
        << printable(formatted("drift    {}: largest error {:.4g} -> {:.4g} ulp", drift.after->id,
                               drift.before->max_ulp.value_or(0), drift.after->max_ulp.value_or(0)))
        << "\n         " << printable(move_text(drift.move)) << '\n';
  }
  if (shown < drifts.size())
    out << formatted("         and {} more; --all lists them\n",
                     with_separators(drifts.size() - shown));
}

}  // namespace

void print_comparison(std::ostream& out, const Comparison& changes, const RerunSettings& later,
                      const DeviceInfo& device, bool all) {
  for (const Fault& fault : distinct_faults(changes.appeared))
    print_fault(out, "new ", fault, later, device);
  std::vector<const CaseResult*> worsened;
  worsened.reserve(changes.worsened.size());
  for (const CaseResult& result : changes.worsened) worsened.push_back(&result);
  for (const Fault& fault : distinct_faults(worsened))
    print_fault(out, "worse ", fault, later, device);
  out << (changes.fixed.empty() && changes.unchecked.empty() ? "" : "\n");
  print_briefly(out, "fixed", distinct_faults(changes.fixed));
  print_reasons(out, "no longer checked:", changes.unchecked);
  print_drifts(out, changes.drifts, all);
  out << formatted(
      "\n{} in both runs: {} new, {} worse, {} fixed, {} still found, {} no longer checked, {} "
      "drifted\n",
      counted(changes.in_both, "case"), changes.appeared.size(), changes.worsened.size(),
      changes.fixed.size(), changes.still_found, changes.unchecked.size(), changes.drifts.size());
  if (changes.in_one_only > 0)
    out << formatted("{} in only one of the runs\n", counted(changes.in_one_only, "case"));
}

}  // namespace clgauge

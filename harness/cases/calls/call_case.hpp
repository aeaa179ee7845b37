// A case that is judged call by call: its rule, its call sites, and what has been seen of them.
#pragma once

#include "harness/inputs/call_inputs.hpp"
#include "harness/judge/suspicion.hpp"
#include "harness/model/result_columns.hpp"
#include "harness/model/task.hpp"

namespace clgauge {

// The results of one call, lane by lane.
struct CallResults {
  std::array<std::array<Bits, kMaxWidth>, kMaxResults> bits;
  std::array<std::array<bool, kMaxWidth>, kMaxResults> unwritten;
};

// What launches showed of one call site.
struct SiteTally {
  Tally tally;
  Suspicions suspicions;

  void merge(const SiteTally& other);
  [[nodiscard]] bool is_finding() const;
};

struct SiteOutcome {
  SiteTally in_groups;
  SiteTally alone{};  // in work-groups of one, where that can make a difference

  [[nodiscard]] bool is_finding() const { return in_groups.is_finding() || alone.is_finding(); }
};

class CallCase {
 public:
  CallCase(const Task& of, Capabilities capabilities, const InputSettings& settings);
  CallCase(const CallCase&) = delete;
  CallCase& operator=(const CallCase&) = delete;

  [[nodiscard]] const Overload& overload() const { return rule.overload(); }
  // `number` counts the site's calls.
  void judge(std::size_t site, std::uint64_t number, Drawn drawn, const LaneOperands& operands,
             const CallResults& results, SiteTally& into) const;

  // The operands of its worst call; nothing if no site is a finding.
  [[nodiscard]] std::optional<LaneOperands> worst_operands() const;
  [[nodiscard]] CaseResult result() const;
  // A site's first call, before it has a result.
  [[nodiscard]] Example describe_site(std::size_t site) const;

  const Task& task;
  const Capabilities device;
  const CallRule rule;
  const CallInputs inputs;
  std::vector<CallSite> sites;
  std::vector<SiteOutcome> outcomes;  // one per site
  bool right_from_memory = false;     // its worst literal call, with the same values from memory
  std::string company;                // what its failing call needs beside it, if anything

 private:
  void note_failure(const LaneOperands& operands, ResultLane which, const Witness& witness,
                    Tally& tally) const;
  [[nodiscard]] CallEvidence evidence(const Witness& witness) const;
  [[nodiscard]] SiteTally total(SiteTally SiteOutcome::* part) const;
  [[nodiscard]] CaseResult result_of(const SiteTally& all) const;
};

}  // namespace clgauge

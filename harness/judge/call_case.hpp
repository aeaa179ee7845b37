// A case that is judged call by call: its rule, its call sites, and what has been seen of them.
#pragma once

#include "harness/inputs/call_inputs.hpp"
#include "harness/judge/output.hpp"
#include "harness/judge/tally.hpp"
#include "harness/judge/yardstick.hpp"
#include "harness/plan/jobs.hpp"

namespace clgauge {

// The results of one call, lane by lane.
struct CallResults {
  std::array<std::array<Bits, kMaxWidth>, kMaxResults> bits;
  std::array<std::array<bool, kMaxWidth>, kMaxResults> unwritten;
};

// What launches showed of one call site.
struct SiteTally {
  Tally tally;
  std::uint64_t moderate = 0;  // results of moderate arguments, where no bound applies
  std::uint64_t far_off = 0;
  SymptomMap far_off_map;
  Witness farthest_off;
  bool only_solitary = false;  // all of this comes from work-groups of one; larger ones were fine

  void merge(const SiteTally& other);
  [[nodiscard]] bool is_plainly_wrong() const { return are_too_many(far_off, moderate); }
  [[nodiscard]] bool is_finding() const { return tally.failed > 0 || is_plainly_wrong(); }
};

// One lane of one call, as a witness names it.
struct CallEvidence {
  std::size_t site;
  LaneOperands operands;
  ResultLane which;
  Witness witness;
};

class CallCase {
 public:
  CallCase(const Task& of, const Capabilities& device, const InputSettings& settings);
  CallCase(const CallCase&) = delete;
  CallCase& operator=(const CallCase&) = delete;

  [[nodiscard]] const Overload& overload() const { return rule.overload(); }
  // `number` counts the site's calls.
  void judge(std::size_t site, std::uint64_t number, Drawn drawn, const LaneOperands& operands,
             const CallResults& results, SiteTally& into) const;
  [[nodiscard]] CallEvidence evidence(const Witness& witness) const;
  // Of all sites together. For suspicion, the first site that is plainly wrong gives the example.
  [[nodiscard]] SiteTally total() const;

  const Task& task;
  const CallRule rule;
  const CallInputs inputs;
  std::vector<CallSite> sites;
  std::vector<SiteTally> tallies;  // one per site
  bool right_from_memory = false;  // its worst literal call, with the same values from memory
  std::string company;             // what its failing call needs beside it, if anything

 private:
  void note_failure(const LaneOperands& operands, ResultLane which, const Witness& witness,
                    Tally& tally) const;
  void note_moderate(const LaneOperands& operands, ResultLane which, Witness witness,
                     Outcome outcome, SiteTally& into) const;
};

}  // namespace clgauge

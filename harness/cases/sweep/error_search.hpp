// Searches for one case's largest error. It samples ranges of bit patterns, keeps the most
// promising and splits them, until they are too small to sample; then it starts afresh with more
// care.
#pragma once

#include <memory>

#include "harness/cases/sweep/chunk_judge.hpp"

namespace clgauge {

// An input with a large error, as far as the screen can tell. MPFR judges it later.
struct Find {
  UlpError error;
  bool breaks_rule;
  std::size_t lane;
  std::array<Operands, kLaneGroup> group;  // with the neighbours that it had
};

// Keeps the largest errors, and the largest that break the rule.
void keep_best(std::vector<Find>& finds);

class ErrorSearch {
 public:
  // A round gives each of this many ranges a tile of inputs.
  static constexpr std::size_t kRanges = 128;
  static constexpr std::size_t kRoundSize = kRanges * kTileSize;

  // Some of each descent's first ranges lie around the `leads`, and around its own finds.
  ErrorSearch(const Inputs& inputs, const Rules& rules, std::vector<Operands> leads, Random random);

  // Writes the next round's inputs.
  void propose(const WritableColumns& columns);
  void learn(const OperandColumns& columns, const ResultColumns& output);

  [[nodiscard]] const std::vector<Find>& finds() const { return finds_; }

 private:
  struct Range {
    std::array<Ordinals, kMaxArity> ordinals{};
    // Its largest errors, in falling order. Their sum is steadier than the largest alone.
    std::array<UlpError, 4> errors{};

    [[nodiscard]] UlpError promise() const;
  };

  [[nodiscard]] Range scouted_range();
  void scout();
  void advance();
  // Adds its halves to the next round, unless it is too small.
  void split(const Range& range);
  void learn_tile(std::size_t tile, std::size_t result, const OperandColumns& operands,
                  const ResultColumns& output);
  void note(const Verdict& verdict, const OperandColumns& operands, std::size_t i);

  const Inputs& inputs_;
  const Rules& rules_;
  std::vector<Operands> leads_;
  Random random_;
  std::vector<std::unique_ptr<Screen>> screens_;
  std::vector<Range> ranges_;     // those of this round
  std::vector<Range> promising_;  // while scouting, the best of the rounds before
  std::size_t effort_ = 1;        // rounds before each split
  std::size_t rounds_left_ = 0;
  bool scouting_ = true;
  UlpError least_promising_ = 0;  // what a scouted range has to beat
  std::vector<Find> finds_;
  UlpError least_find_ = 0;
};

}  // namespace clgauge

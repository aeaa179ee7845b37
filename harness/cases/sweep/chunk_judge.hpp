// Judges the outputs of one chunk of inputs. The screen settles the clear results, the rule applied
// to both ends of the screen's margin settles most others, and MPFR settles the rest.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "harness/inputs/inputs.hpp"
#include "harness/judge/tally.hpp"
#include "harness/model/result_columns.hpp"
#include "reference/screen/screen.hpp"

namespace clgauge {

// Whether MPFR checks some inputs in each of its tiles.
bool is_audited_piece(std::uint64_t piece);

struct Chunk {
  std::uint64_t first_index;
  std::size_t count;
  OperandColumns operands;
};

// A part of a chunk that begins on a tile.
struct Slice {
  std::size_t begin;
  std::size_t end;
};

struct Judging {
  const Rules* rules;
  const ResultColumns* output;
  // The caller may seed its two worst cases with ones from other chunks, which saves MPFR calls.
  Tally tally;
};

class ChunkJudge {
 public:
  explicit ChunkJudge(const Inputs& inputs,
                      InstructionSet instructions = supported_instruction_sets().back());

  // The truth is computed once for all `judgings`.
  void judge(const Chunk& chunk, const Slice& slice, std::span<Judging> judgings);

  // Copies the chunk with stand-ins for the inputs that finite math must not be given: one NaN
  // could spoil the lanes beside it or hang the kernel, through no fault of the driver.
  void copy_finite_inputs(const Chunk& chunk, const Slice& slice, const WritableColumns& to);

 private:
  class TileJudge;

  const Inputs& inputs_;
  std::vector<std::unique_ptr<Screen>> screens_;  // one per result
};

}  // namespace clgauge

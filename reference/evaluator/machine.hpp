// Executes the work-items of a program.
#pragma once

#include "reference/evaluator/arithmetic.hpp"
#include "reference/evaluator/storage.hpp"

namespace clgauge::evaluator {

// An operation is a step; a call of a built-in, or a cell of memory, is several.
inline constexpr std::uint64_t kMostSteps = std::uint64_t{1} << 27U;

struct MachineSettings {
  bool finds_misuse = true;
  // An operand that the options or the language rule out spoils its own results, not the kernel.
  bool excuses_breaches = false;
};

class Machine {
 public:
  Machine(const Program& program, const Launch& launch, Arithmetic& arithmetic,
          const MachineSettings& settings)
      : program_(program),
        launch_(launch),
        arithmetic_(&arithmetic),
        settings_(settings),
        storage_(program, launch, settings.finds_misuse) {}

  // Runs some work-items of one group together, and returns what they wrote. Throws Stop.
  const Layer& run(std::span<const std::uint32_t> items, std::uint64_t step_limit = kMostSteps);
  // Of the last run, even one that was stopped.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  [[nodiscard]] const Storage& storage() const { return storage_; }
  void use(Arithmetic& arithmetic) { arithmetic_ = &arithmetic; }

 private:
  void run_phase(std::vector<Path>& paths);
  void run_path(Path& path);
  [[nodiscard]] bool meet_at_barrier(std::vector<std::vector<Path>>& items);
  void execute(Path& path, const Instruction& instruction);
  void calculate(Path& path, const Instruction& instruction);
  void note_breach(const Path& path, const Instruction& instruction, const Values& operands,
                   Value& result);
  void relate_pointers(const Path& path, const Instruction& instruction, const Values& operands);
  void offset(Path& path, const Instruction& instruction);
  void access(Path& path, const Instruction& instruction);
  void forget(Path& path, const Instruction& instruction) const;
  [[nodiscard]] Bits query(const Path& path, Query what, Bits dimension) const;

  // Makes a register exact, leaving its other values to new paths. Nothing if it has too many.
  std::optional<Bits> pin(Path& path, Register which, Scalar type);
  // The same for a value that steers the program, which must be written and have few values.
  Bits decide(Path& path, const Instruction& instruction, std::size_t operand, Scalar type);
  Pointer pointer_in(Path& path, const Instruction& instruction, std::size_t operand);

  const Program& program_;
  const Launch& launch_;
  Arithmetic* arithmetic_;
  MachineSettings settings_;
  Storage storage_;
  std::vector<Path> forks_;
  std::size_t paths_left_ = 0;  // for the work-item that is running
  std::uint64_t steps_ = 0;
  std::uint64_t step_limit_ = 0;
};

}  // namespace clgauge::evaluator

#include "harness/cases/sweep/sweep_thread.hpp"

#include <set>

namespace clgauge {

SweepThread::SweepThread(Session& session, std::span<const SweepMember> members,
                         std::span<const Rules> rules, const Inputs& inputs,
                         const LauncherSetup& setup, std::size_t threads)
    : rules_(rules),
      inputs_(inputs),
      launcher_(session, members, inputs, setup),
      judge_(inputs, rules, threads) {}

void SweepThread::upload(const Chunk& chunk, InputSet input_set) {
  if (input_set == InputSet::Finite) judge_.copy_finite_inputs(chunk, launcher_.inputs(input_set));
  launcher_.upload(input_set, chunk.count);
}

const ResultColumns& SweepThread::run_list(std::size_t member, const std::vector<Operands>& list) {
  const WritableColumns columns = launcher_.inputs(InputSet::All);
  for (std::size_t i = 0; i < list.size(); ++i) inputs_.store(columns, i, list[i]);
  launcher_.forget_outputs();
  upload({0, list.size(), readable(columns)}, input_set_for(rules_[member]));
  return launcher_.launch(member, input_set_for(rules_[member]), list.size());
}

std::vector<Tally> SweepThread::run_chunk(std::uint64_t first_index, std::size_t count,
                                          std::span<const Records> so_far, Tracer& tracer) {
  const Chunk chunk = judge_.fill(first_index, count, launcher_.inputs(InputSet::All));
  launcher_.forget_outputs();
  std::vector<const ResultColumns*> outputs;
  std::set<InputSet> uploaded;
  for (std::size_t member = 0; member < so_far.size(); ++member) {
    const InputSet input_set = input_set_for(rules_[member]);
    if (uploaded.insert(input_set).second) upload(chunk, input_set);
    outputs.push_back(&launcher_.launch(member, input_set, count));
    tracer.collect(member, first_index, count, *outputs.back());
  }
  return judge_.judge(chunk, outputs, so_far);
}

}  // namespace clgauge

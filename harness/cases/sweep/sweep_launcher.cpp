#include "harness/cases/sweep/sweep_launcher.hpp"

#include <algorithm>

#include "harness/cases/sweep/poison.hpp"

namespace clgauge {

std::vector<const Task*> tasks_of_members(std::span<const SweepMember> members) {
  std::vector<const Task*> tasks;
  std::ranges::transform(members, std::back_inserter(tasks), &SweepMember::task);
  return tasks;
}

SweepKernel::SweepKernel(const Session& session, const SweepMember& member)
    : kernel_(session.device->kernel(member.program, member.task->what.kernel_name())),
      width_(member.task->what.width),
      work_group_(session.work_group_for(kernel_, member.solitary ? 1 : kLargestWorkGroup)) {}

std::size_t SweepKernel::padded(std::size_t count) const {
  return round_up(round_up(count, kLaneGroup), width_ * work_group_);
}

void SweepKernel::enqueue(Queue& queue, std::span<const Passed> arguments,
                          std::size_t count) const {
  queue.launch(kernel_, arguments, Grid::line(padded(count) / width_, work_group_));
}

SweepLauncher::SweepLauncher(Session& session, std::span<const SweepMember> members,
                             const Inputs& inputs, const LauncherSetup& setup)
    : session_(session),
      members_(members),
      inputs_(inputs),
      capacity_(setup.capacity),
      warms_up_(setup.warms_up),
      queue_(session.device->queue()),
      kernels_(members.size()) {
  for (const Function* result : inputs.function().results()) {
    result_formats_.push_back(&result->result_format(inputs.type()));
  }
  if (setup.compare_on_device)
    comparer_ = Comparer::create(session, queue_, tasks_of_members(members));
  // Now, while the caller watches for the driver to crash or hang.
  this->inputs(InputSet::All);
}

WritableColumns SweepLauncher::inputs(InputSet input_set) {
  Buffers& buffers = input_sets_[static_cast<std::size_t>(input_set)];
  WritableColumns columns{};
  for (std::size_t i = 0; i < inputs_.function().arity(); ++i) {
    const Format& format = inputs_.function().operand_format(i, inputs_.type());
    if (i == buffers.size()) buffers.emplace_back(session_, queue_, capacity_ * format.bytes);
    columns[i] = buffers[i].host();
  }
  return columns;
}

void SweepLauncher::upload(InputSet input_set, std::size_t count) {
  const WritableColumns columns = inputs(input_set);
  const std::size_t padded = round_up(count, kLaunchQuantum);
  const Operands last = inputs_.load(readable(columns), count - 1);
  for (std::size_t i = count; i < padded; ++i) inputs_.store(columns, i, last);
  for (std::size_t i = 0; i < inputs_.function().arity(); ++i) {
    const Format& format = inputs_.function().operand_format(i, inputs_.type());
    input_sets_[static_cast<std::size_t>(input_set)][i].upload(padded * format.bytes);
  }
}

SweepLauncher::Results& SweepLauncher::enqueue(const Order& order, std::size_t poison) {
  if (results_in_use_ == results_.size()) {
    Results& fresh = results_.emplace_back();
    for (std::size_t i = 0; i < result_formats_.size(); ++i) {
      fresh.output.columns[i] =
          fresh.buffers.emplace_back(session_, queue_, capacity_ * result_formats_[i]->bytes)
              .host();
    }
  }
  Results& results = results_[results_in_use_++];
  std::optional<SweepKernel>& kernel = kernels_[order.member];
  if (!kernel) kernel.emplace(session_, members_[order.member]);
  std::vector<Passed> arguments;
  for (const MirroredBuffer& result : results.buffers) {
    result.fill_device(kPoisons[poison],
                       kernel->padded(order.count) * result_formats_[arguments.size()]->bytes);
    arguments.emplace_back(result.device());
  }
  for (const MirroredBuffer& input : input_sets_[static_cast<std::size_t>(order.input_set)])
    arguments.emplace_back(input.device());
  kernel->enqueue(*queue_, arguments, order.count);
  return results;
}

// Drivers finish compiling a kernel at its first launch. On harmless inputs, so that a slow
// compiler and a kernel that hangs on some input can have different timeouts.
void SweepLauncher::warm_up(std::size_t member, std::size_t count) {
  const Watch watch = session_.parent.watch(Step::FirstLaunch, *members_[member].task);
  if (input_sets_[static_cast<std::size_t>(InputSet::StandIns)].empty()) {
    const WritableColumns columns = inputs(InputSet::StandIns);
    const Operands harmless = inputs_.stand_in_for({});
    for (std::size_t i = 0; i < capacity_; ++i) inputs_.store(columns, i, harmless);
    upload(InputSet::StandIns, capacity_);
  }
  enqueue({member, InputSet::StandIns, count}, 0);
  queue_->finish();
  --results_in_use_;
}

void SweepLauncher::download(Results& results, std::size_t count) const {
  results.output.unwritten = {};
  results.holds_poison = false;
  for (std::size_t i = 0; i < result_formats_.size(); ++i) {
    results.buffers[i].download(count * result_formats_[i]->bytes);
    results.holds_poison |= holds_poison(*result_formats_[i], results.output.columns[i], count);
  }
}

void SweepLauncher::confirm_unwritten(Results& results, const Order& order) {
  Results& again = enqueue(order, 1);
  download(again, order.count);
  for (std::size_t r = 0; r < result_formats_.size(); ++r) {
    results.output.unwritten[r] = kept_both_poisons(*result_formats_[r], results.output.columns[r],
                                                    again.output.columns[r], order.count);
  }
  --results_in_use_;
}

template <class Equal>
const ResultColumns* SweepLauncher::take_twin(std::size_t count, Equal equal) {
  const Results& newest = results_[results_in_use_ - 1];
  // Latest first: neighbouring cases differ only in width.
  for (std::size_t earlier = results_in_use_ - 1; earlier-- > 0;) {
    const Results& other = results_[earlier];
    bool same = !other.holds_poison;
    for (std::size_t i = 0; same && i < result_formats_.size(); ++i) {
      same = equal(other.buffers[i], newest.buffers[i], count * result_formats_[i]->bytes);
    }
    if (same) {
      --results_in_use_;
      return &other.output;
    }
  }
  return nullptr;
}

const ResultColumns& SweepLauncher::launch(std::size_t member, InputSet input_set,
                                           std::size_t count) {
  const auto equal_on_device = [&](const MirroredBuffer& a, const MirroredBuffer& b,
                                   std::size_t bytes) {
    return comparer_->equal(a.device(), b.device(), bytes);
  };
  const auto equal_on_host = [](const MirroredBuffer& a, const MirroredBuffer& b,
                                std::size_t bytes) {
    return std::memcmp(a.host(), b.host(), bytes) == 0;
  };
  if (warms_up_ && !kernels_[member]) warm_up(member, count);
  const Watch watch = session_.parent.watch(Step::Launch, *members_[member].task);
  const Order order{member, input_set, count};
  Results& results = enqueue(order, 0);
  const bool compares_on_device = comparer_ && count % kLaunchQuantum == 0;
  const ResultColumns* twin = compares_on_device ? take_twin(count, equal_on_device) : nullptr;
  if (twin != nullptr) return *twin;

  download(results, count);
  if (results.holds_poison) confirm_unwritten(results, order);
  if (!compares_on_device) twin = take_twin(count, equal_on_host);
  return twin != nullptr ? *twin : results.output;
}

}  // namespace clgauge

#include "harness/cases/sweep/comparer.hpp"

#include "harness/base/embedded.hpp"

namespace clgauge {

std::optional<Comparer> Comparer::create(Session& session, const std::shared_ptr<Queue>& queue,
                                         Tasks tasks) {
  const std::optional<Program> program =
      session.own_program(std::string(embedded_file("kernels/cl/compare.cl")), tasks);
  if (!program) return std::nullopt;
  Comparer comparer(session, queue, *program);
  return comparer.passes_self_check(*session.device) ? std::optional(comparer) : std::nullopt;
}

Comparer::Comparer(const Session& session, std::shared_ptr<Queue> queue, const Program& program)
    : queue_(std::move(queue)), kernel_(session.device->kernel(program, "compare")) {
  const std::array<std::uint32_t, 2> cleared{};
  marks_ = session.device->buffer(sizeof cleared, cleared.data());
}

bool Comparer::equal(const Memory& a, const Memory& b, std::size_t bytes) {
  ++ticket_;
  queue_->launch(kernel_, std::to_array<Passed>({a, b, marks_, bytes_of(ticket_)}),
                 {1, {bytes / 16, 1, 1}, {}});
  std::array<std::uint32_t, 2> marks{};
  queue_->read(marks_, 0, std::as_writable_bytes(std::span(marks)), Wait::Yes);
  const bool ran_to_the_end = marks[1] == ticket_;
  return ran_to_the_end && marks[0] != ticket_;
}

// One bit differs, in each of the four words that a work-item compares.
bool Comparer::passes_self_check(Device& device) {
  std::vector<std::uint32_t> words(4096, 0x80000001);
  const std::size_t bytes = words.size() * sizeof(std::uint32_t);
  const Memory original = device.buffer(bytes, words.data());
  for (const std::size_t position : {0, 1001, 2002, 4095}) {
    std::vector<std::uint32_t> changed = words;
    changed[position] ^= 1U << (position % 32);
    if (equal(original, device.buffer(bytes, changed.data()), bytes)) return false;
  }
  return equal(original, original, bytes);
}

}  // namespace clgauge

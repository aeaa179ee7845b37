#include "harness/launch/comparer.hpp"

#include "harness/embedded.hpp"

namespace clgauge {

std::optional<Comparer> Comparer::create(Session& session, const cl::CommandQueue& queue) {
  const cl::Program program =
      session.own_program(std::string(embedded_file("kernels/cl/compare.cl")));
  if (program() == nullptr) return std::nullopt;
  Comparer comparer(session, queue, program);
  return comparer.passes_self_check(session.context) ? std::optional(comparer) : std::nullopt;
}

Comparer::Comparer(const Session& session, cl::CommandQueue queue, const cl::Program& program)
    : queue_(std::move(queue)), kernel_(program, "compare") {
  std::array<cl_uint, 2> cleared{};
  marks_ = cl::Buffer(session.context, CL_MEM_COPY_HOST_PTR, sizeof cleared, cleared.data());
}

bool Comparer::equal(const cl::Buffer& a, const cl::Buffer& b, std::size_t bytes) {
  kernel_.setArg(0, a);
  kernel_.setArg(1, b);
  kernel_.setArg(2, marks_);
  kernel_.setArg(3, ++ticket_);
  queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(bytes / sizeof(cl_uint4)));
  std::array<cl_uint, 2> marks{};
  queue_.enqueueReadBuffer(marks_, CL_TRUE, 0, sizeof marks, marks.data());
  const bool ran_to_the_end = marks[1] == ticket_;
  return ran_to_the_end && marks[0] != ticket_;
}

// One bit differs, in each of the four words that a work-item compares.
bool Comparer::passes_self_check(const cl::Context& context) {
  std::vector<cl_uint> words(4096, 0x80000001);
  const std::size_t bytes = words.size() * sizeof(cl_uint);
  const cl::Buffer original(context, CL_MEM_COPY_HOST_PTR, bytes, words.data());
  for (const std::size_t position : {0, 1001, 2002, 4095}) {
    std::vector<cl_uint> changed = words;
    changed[position] ^= 1U << (position % 32);
    if (equal(original, cl::Buffer(context, CL_MEM_COPY_HOST_PTR, bytes, changed.data()), bytes))
      return false;
  }
  return equal(original, original, bytes);
}

}  // namespace clgauge

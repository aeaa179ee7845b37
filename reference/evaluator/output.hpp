// The numbers that a kernel leaves in its buffers, and the values permitted for each.
#pragma once

#include "reference/evaluator/memory.hpp"
#include "reference/evaluator/program.hpp"
#include "reference/launch.hpp"

namespace clgauge::evaluator {

// A number that the kernel leaves in a buffer.
struct Output {
  Address address;
  Scalar type;
  std::uint32_t item;
  std::vector<Value>
      choices;  // a result must lie in one; unwritten if the buffer may stay as it was
  std::optional<Real> real{};  // nothing if in real numbers the kernel does not write it

  [[nodiscard]] Marks marks() const;
  [[nodiscard]] bool permits(Bits got) const;
  // The number that these bits stand for.
  [[nodiscard]] Real number(Bits bits) const;
  // The lowest and highest permitted numbers; NaNs if only a NaN is.
  [[nodiscard]] Interval bounds() const;
  // Of the widest choice; infinite if that leaves open whether there is a number at all.
  [[nodiscard]] double width() const;

  // Permits that much more on either side, unless `got` would then be permitted.
  void widen(Real margin, Bits got);
};

// The number of that type at `bytes`.
Real number_at(const std::byte* bytes, Scalar type);

// The outputs among what some work-items wrote. Padding is left out.
class OutputReader {
 public:
  OutputReader(const Program& program, const Launch& launch);

  void append(const Layer& written, std::vector<Output>& outputs) const;

 private:
  void append(Address address, const Cell& cell, std::vector<Output>& outputs) const;
  [[nodiscard]] const Leaf* leaf_over(Address address) const;

  const Program& program_;
  std::vector<std::vector<Leaf>> leaves_;  // of each argument's element
};

}  // namespace clgauge::evaluator

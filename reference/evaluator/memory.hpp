// Memory as layers of written cells over the objects' initial bytes.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "reference/evaluator/value.hpp"

namespace clgauge::evaluator {

struct Cell {
  Value value;
  Scalar type;
  std::uint32_t writer = 0;  // the work-item's linear id
  // If rounding could send a branch either way: what each way wrote. `value` holds them all.
  std::vector<Value> choices{};
  const Instruction* store = nullptr;  // that wrote it, if one did
};

// Cells never overlap.
class Layer {
 public:
  using Cells = std::map<Address, Cell>;

  [[nodiscard]] const Cells& cells() const { return cells_; }
  // The first cell that overlaps those bytes, if any.
  [[nodiscard]] const Cells::value_type* overlap(Address address, std::size_t bytes) const;
  // True if the layer grew.
  bool store(Address address, Cell cell);
  void erase(Address address, std::size_t bytes);
  // Takes all of another's cells.
  void absorb(Layer& other);

 private:
  Cells cells_;
};

// Two layers, the first hiding the second, and both hiding `initial`.
struct MemoryView {
  const Layer& near;
  const Layer& far;
  std::span<const std::byte> initial;  // of the object; empty if nothing wrote it

  // The first cell that overlaps those bytes, if any.
  [[nodiscard]] const Layer::Cells::value_type* overlap(Address address, std::size_t bytes) const;
  [[nodiscard]] Value load(Address address, Scalar type) const {
    return load(address, type, overlap(address, type.bytes()));
  }
  [[nodiscard]] Value load(Address address, Scalar type, const Layer::Cells::value_type* hit) const;
  // The type of the piece at `address` that a copy of `room` bytes should take whole.
  [[nodiscard]] Scalar piece_at(Address address, std::size_t room) const;
};

}  // namespace clgauge::evaluator

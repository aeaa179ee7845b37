// The memory of one launch, and the checks that each access must pass.
#pragma once

#include <set>

#include "reference/evaluator/pointer_rules.hpp"
#include "reference/evaluator/race_detector.hpp"
#include "reference/evaluator/restrictions.hpp"
#include "reference/evaluator/stop.hpp"
#include "reference/launch.hpp"

namespace clgauge::evaluator {

// One way through a work-item. There are several where rounding could send a branch either way.
struct Path {
  std::uint32_t item = 0;  // the linear id
  std::size_t next = 0;
  std::vector<Value> registers;
  Layer private_memory{};
  Layer pending{};     // what it wrote to shared memory since the last barrier
  Marks steering = 0;  // of the values that chose its branches
  bool certain = true;
  std::uint64_t steps = 0;
  Restrictions restrictions{};
};

// Of all the work-items that have run.
struct Observations {
  // The first thing that the language does not define, but that need not spoil the results.
  std::string doubt;
  std::set<std::size_t> written_objects;
  Marks steering = 0;
};

class Storage {
 public:
  // Without `finds_misuse`, the kernel is taken to have no races and to use its pointers rightly.
  Storage(const Program& program, const Launch& launch, bool finds_misuse);

  // Forgets what work-items wrote. No other group may read it, so nothing is lost.
  void start_group(std::size_t group);
  // Makes visible what the paths of one work-item have written.
  void commit(std::span<Path> paths);
  void pass_barrier(Bits fences);
  [[nodiscard]] const Layer& shared() const { return shared_; }
  [[nodiscard]] const Observations& observed() const { return observed_; }
  [[nodiscard]] std::size_t remembered_cells() const { return detectors_[0].size(); }
  // Inside its object, or just past it.
  [[nodiscard]] bool is_in_range(Address address) const;

  // These throw Stop at undefined behaviour.
  Value load(Path& path, const Instruction& instruction, const Pointer& from, Scalar type);
  void store(Path& path, const Instruction& instruction, const Pointer& to, Scalar type,
             const Value& value);
  void copy(Path& path, const Instruction& instruction, Pointer to, const Pointer& from,
            std::size_t bytes);
  void doubt(const Path& path, Location location, const std::string& deed);
  // The kind is for a path that is certain.
  [[noreturn]] void refuse(const Path& path, Location location, const std::string& deed,
                           Stop::Kind kind = Stop::Kind::Invalid) const;
  [[noreturn]] void refuse_unwritten(const Path& path, const Value& value, Location used_at) const;

 private:
  struct Region {
    Space space;
    std::size_t size;
    std::span<const std::byte> initial;
    bool is_read_only;
  };

  const Region& region_for(const Path& path, const Instruction& instruction, Address address,
                           std::size_t bytes, bool writes) const;
  [[nodiscard]] MemoryView view(const Path& path, const Region& region) const;
  void report(const Path& path, Location location, const std::optional<Misuse>& misuse);
  void check_pointer(Path& path, const Instruction& instruction, const Pointer& pointer,
                     Scalar type, bool writes);
  void check_for_race(Path& path, const Instruction& instruction, Address address, Scalar type,
                      const Value* written);
  [[nodiscard]] Cell merged(std::span<const Path> paths, Address address, Scalar type) const;
  [[nodiscard]] std::string item_name(std::uint32_t item) const;

  const Program& program_;
  const Launch& launch_;
  bool finds_misuse_;
  std::vector<Region> regions_;
  Layer shared_;
  Observations observed_;
  std::uint32_t group_ = 0;
  // For global memory, then local.
  std::array<RaceDetector, 2> detectors_;
  std::array<std::uint32_t, 2> epochs_{};
};

}  // namespace clgauge::evaluator

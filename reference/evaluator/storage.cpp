#include "reference/evaluator/storage.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "reference/evaluator/stop.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

// Memory is charged as steps too, so that one limit bounds both.
constexpr std::uint64_t kStepsPerCell = 48;

// Each struct that a kernel copies is moved in pieces of a byte or more.
std::size_t granule_of(const Program& program) {
  std::size_t granule = 8;
  for (const Instruction& instruction : program.code) {
    if (instruction.opcode >= Opcode::Load && instruction.opcode <= Opcode::Fill)
      granule = std::min({granule, instruction.type.bytes(), std::size_t{instruction.alignment}});
  }
  return granule;
}

Bits hash_of(const Value& value, Scalar type) {
  const Integers range = value.integers(type);
  return range.first ^ std::rotl(range.span, 40);
}

}  // namespace

Storage::Storage(const Program& program, const Launch& launch, bool finds_races)
    : program_(program),
      launch_(launch),
      finds_races_(finds_races),
      detectors_{RaceDetector(granule_of(program)), RaceDetector(granule_of(program))} {
  for (const Object& object : program.objects) {
    const bool is_const =
        object.space != Space::Private && object.element && object.element->is_const;
    regions_.push_back({object.space, object.size,
                        object.initial ? *object.initial : std::span<const std::byte>(),
                        is_const || object.space == Space::Constant});
  }
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    Region& region = regions_.at(object_of_argument(i));
    region.size = launch.arguments[i].size;
    region.initial = launch.arguments[i].bytes;
  }
}

void Storage::start_group(std::size_t group) {
  group_ = static_cast<std::uint32_t>(group);
  shared_ = {};
  epochs_ = {};
  if (detectors_[1].size() > 0) detectors_[1].clear();
}

void Storage::pass_barrier(Bits fences) {
  constexpr Bits kLocalFence = 1;
  constexpr Bits kGlobalFence = 2;
  if ((fences & kGlobalFence) != 0) ++epochs_[0];
  if ((fences & kLocalFence) != 0) ++epochs_[1];
}

Cell Storage::merged(std::span<const Path> paths, Address address, Scalar type) const {
  Cell cell{{}, type, paths.front().item};
  for (const Path& path : paths) {
    cell.choices.push_back(view(path, regions_[object_at(address)]).load(address, type));
    cell.value = cell.choices.size() == 1 ? cell.choices.back()
                                          : either(cell.value, cell.choices.back(), type);
  }
  return cell;
}

void Storage::commit(std::span<Path> paths) {
  if (paths.size() == 1) return shared_.absorb(paths.front().pending);
  Layer all;
  for (const Path& path : paths) {
    for (const auto& [address, cell] : path.pending.cells()) {
      const auto* const done = all.overlap(address, cell.type.bytes());
      if (done == nullptr || done->first != address ||
          done->second.type.bytes() < cell.type.bytes())
        all.store(address, merged(paths, address, cell.type));
    }
  }
  for (Path& path : paths) path.pending = {};
  shared_.absorb(all);
}

std::string Storage::item_name(std::uint32_t item) const {
  const Extent place = coordinates(item, launch_.global);
  if (launch_.dimensions == 1) return std::format("work-item {}", item);
  return std::format("work-item ({})", join(std::span(place).first(launch_.dimensions), ", "));
}

void Storage::refuse(const Path& path, Location location, const std::string& deed,
                     bool certain) const {
  certain &= path.certain;
  throw Stop(certain ? Stop::Kind::Invalid : Stop::Kind::Doubtful,
             std::format("{}: {}{} {}", program_.locations[location],
                         certain ? "" : "depending on rounding, ", item_name(path.item), deed));
}

void Storage::refuse_unwritten(const Path& path, const Value& value, Location used_at) const {
  const Address source = std::get<Unwritten>(value.content).source;
  refuse(path, value.origin != 0 ? value.origin : used_at,
         source == 0 ? "uses an undefined value"
                     : std::format("reads {} before anything has written it",
                                   element_name(program_, source)));
}

const Storage::Region& Storage::region_for(const Path& path, const Instruction& instruction,
                                           Address address, std::size_t bytes, bool writes) const {
  const char* const verb = writes ? "writes" : "reads";
  const std::size_t object = object_at(address);
  if (object == 0 || object >= regions_.size())
    refuse(path, instruction.location, std::format("{} through a null or stray pointer", verb));
  const Region& region = regions_[object];
  if (offset_at(address) < 0 || offset_at(address) + bytes > region.size) {
    const Object& described = program_.objects[object];
    const bool counts_elements = described.is_array && described.element->size != 0;
    refuse(path, instruction.location,
           std::format("{} {}, which is out of bounds: {} has {} {}", verb,
                       element_name(program_, address), described.name,
                       region.size / (counts_elements ? described.element->size : 1),
                       counts_elements ? "elements" : "bytes"));
  }
  if (address % instruction.alignment != 0) {
    refuse(path, instruction.location,
           std::format("{} {} as a type that must be aligned to {} bytes", verb,
                       element_name(program_, address), instruction.alignment));
  }
  return region;
}

MemoryView Storage::view(const Path& path, const Region& region) const {
  static const Layer nothing;
  if (region.is_read_only) return {nothing, nothing, region.initial};
  return region.space == Space::Private ? MemoryView{path.private_memory, nothing, region.initial}
                                        : MemoryView{path.pending, shared_, region.initial};
}

void Storage::check_for_race(Path& path, const Instruction& instruction, Address address,
                             Scalar type, const Value* written) {
  const Region& region = regions_[object_at(address)];
  if (!finds_races_ || region.space == Space::Private || region.is_read_only) return;
  const std::size_t space = region.space == Space::Local ? 1 : 0;
  RaceDetector& detector = detectors_[space];
  const Access access{path.item, group_, epochs_[space], instruction.location, path.certain};
  const std::size_t size_before = detector.size();
  const std::optional<Access> other =
      written != nullptr ? detector.write(address, type.bytes(), access, hash_of(*written, type))
                         : detector.read(address, type.bytes(), access);
  path.steps += kStepsPerCell * (detector.size() - size_before);
  if (!other) return;
  refuse(path, instruction.location,
         std::format("{} {} in a race with {} at {}: no barrier on {} memory orders them",
                     written != nullptr ? "writes" : "reads", element_name(program_, address),
                     item_name(other->item), program_.locations[other->location],
                     space == 1 ? "local" : "global"),
         other->certain);
}

Value Storage::load(Path& path, const Instruction& instruction, Address address, Scalar type) {
  const Region& region = region_for(path, instruction, address, type.bytes(), false);
  check_for_race(path, instruction, address, type, nullptr);
  Value value = view(path, region).load(address, type);
  if (value.is_unwritten() && value.origin == 0) value.origin = instruction.location;
  return value;
}

void Storage::store(Path& path, const Instruction& instruction, Address address, Scalar type,
                    const Value& value) {
  const Region& region = region_for(path, instruction, address, type.bytes(), true);
  if (region.is_read_only) {
    throw Stop(
        Stop::Kind::Unsupported,
        std::format("{}: clgauge cannot model a write to {}, which is declared const",
                    program_.locations[instruction.location], element_name(program_, address)));
  }
  // Setting one lane of a vector stores the others back, and copying a struct copies its padding.
  if (const auto* const unwritten = std::get_if<Unwritten>(&value.content);
      unwritten != nullptr && region.space == Space::Global) {
    const bool is_spare_lane =
        instruction.immediate > 0 && regions_[object_at(unwritten->source)].space == Space::Private;
    const bool only_moved = instruction.opcode == Opcode::Copy || is_spare_lane ||
                            unwritten->source == 0 || unwritten->source == address;
    if (!only_moved || (value.marks & kComputed) != 0)
      refuse_unwritten(path, value, instruction.location);
  }
  check_for_race(path, instruction, address, type, &value);
  Cell cell{value, type, path.item};
  if (region.space != Space::Private) cell.value.marks |= path.steering;
  if ((region.space == Space::Private ? path.private_memory : path.pending)
          .store(address, std::move(cell)))
    path.steps += kStepsPerCell;
}

void Storage::copy(Path& path, const Instruction& instruction, Address to, Address from,
                   std::size_t bytes) {
  const MemoryView source = view(path, region_for(path, instruction, from, bytes, false));
  const bool is_output = region_for(path, instruction, to, bytes, true).space == Space::Global;
  std::vector<Cell> pieces;
  for (std::size_t done = 0; done < bytes; done += pieces.back().type.bytes()) {
    const Scalar type = source.piece_at(from + done, bytes - done);
    pieces.push_back({load(path, instruction, from + done, type), type});
  }
  if (is_output && bytes > 0 && std::ranges::all_of(pieces, &Value::is_unwritten, &Cell::value))
    refuse_unwritten(path, pieces.front().value, instruction.location);
  for (const Cell& piece : pieces) {
    store(path, instruction, to, piece.type, piece.value);
    to += piece.type.bytes();
  }
  path.steps += pieces.size();
}

}  // namespace clgauge::evaluator

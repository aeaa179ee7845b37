// Where the fields of a struct lie, according to one compiler or another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/translate/probe.hpp"

namespace clgauge {

struct PlacedField {
  std::string path;  // such as "mean" or "inner.points[0].x"
  std::string type;
  std::size_t offset;
  std::size_t size;
  bool floating;  // a float or a double, or a vector or array of them
};

struct StructLayout {
  std::string name;  // as the source spells the type
  std::size_t size;
  std::vector<PlacedField>
      fields;             // nested structs are opened, and so is the first of an array of them
  std::string title{};    // whose layout it is
  std::string numbers{};  // the offset and kind of each number, however they are grouped
};

// The structs that a translation declares. `wanted_file` leaves out the system's.
std::vector<StructLayout> structs_in(const Translation& translation,
                                     bool (*wanted_file)(const std::string&));

// Names the first field whose offset or size differs, or else the struct's own size.
std::optional<std::string> first_difference(const StructLayout& reference,
                                            const StructLayout& other);

// A row per field and a column per layout; the first is the reference.
std::string layout_table(const std::vector<StructLayout>& layouts);

}  // namespace clgauge

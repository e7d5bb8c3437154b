#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/vm/machine.hpp"

// How running code reaches outside itself: draws, files, and the references that all threads share.
namespace trawl::ml {

Chance& Machine::draws(std::string_view draw) {
  effects |= kDraws;
  if (chance == nullptr) {
    throw Fault("it draws at random with " + std::string(draw), Fault::Kind::not_explorable);
  }
  return *chance;
}

Value Machine::raise(Value exception, const char* cause) {
  if (handlers_.empty()) throw Fault(cause, Fault::Kind::uncaught);
  exception_ = exception;
  return {};
}

void Machine::pretend_to_write(const std::string& path) {
  image_.files.note_written(path);
  if (image_.options.note_written) image_.options.note_written(path);
}

const std::string& Machine::file(const std::string& path) {
  image_.files.note_read(path, !declares());
  if (const auto known = files_.find(path); known != files_.end()) return known->second;
  if (!image_.options.read_file) throw Fault("it may not read the file '" + path + "'");
  try {
    std::string text = image_.options.read_file(path);
    std::erase(text, '\r');
    return files_[path] = std::move(text);
  } catch (const WithheldFile& error) {
    throw Fault(error.what(), Fault::Kind::withheld_file);
  } catch (const InputError& error) {
    throw Fault(error.what());
  }
}

Value Machine::read(Value cells, std::size_t index) {
  const Value* cell = cells.object().fields() + index;
  if (!cells.object().shared) return *cell;
  effects |= kReadsReference;
  if (const std::size_t number = cells.object().tag; number != 0) {
    effects |= kUsesStored;
    if (number > stored.size() || !stored[number - 1]) return *cell;
    return image_.stored_cells[number - 1].is_array ? stored[number - 1][index]
                                                    : stored[number - 1];
  }
  if (const auto assigned = assignments_.find(cell); assigned != assignments_.end()) {
    return assigned->second;
  }
  const auto broken = image_.broken_cells.find(&cells.object());
  if (broken == image_.broken_cells.end()) return *cell;
  throw Fault("it reads a reference or an array that a broken declaration might have changed (" +
              *broken->second + ")");
}

void Machine::write_stored(Object& cells, std::size_t index, Value value) {
  const std::uint32_t number = cells.tag - 1;
  const auto& [name, is_array] = image_.stored_cells[number];
  if (!may_assign && !std::ranges::binary_search(assignable, number)) {
    throw Fault(
        "it assigns '" + name +
            "' where the order of evaluation is not defined; move the assignment to a code segment",
        Fault::Kind::not_explorable);
  }
  effects |= kUsesStored;
  stored.resize(image_.stored_cells.size());
  Value& contents = stored[number];
  if (!is_array) {
    contents = value;
    return;
  }
  if (!contents || contents.object().shared)
    contents = heap_->record({(contents ? contents.object() : cells).fields(), cells.size});
  contents.object().fields()[index] = value;
}

void Machine::write(Value cells, std::size_t index, Value value) {
  Value* cell = cells.object().fields() + index;
  if (cells.object().shared) effects |= kAssigns;
  if (!cells.object().shared || declares()) {
    *cell = value;
  } else if (cells.object().tag != 0) {
    write_stored(cells.object(), index, value);
  } else if (may_assign) {
    assignments_[cell] = value;
    if (unkept_.empty() || unkept_.back() != cell) unkept_.push_back(cell);
  } else {
    const auto known = image_.unstored_cells.find(&cells.object());
    throw Fault(
        "it assigns " + (known != image_.unstored_cells.end()
                             ? known->second
                             : "a declared reference that is no part of the state: only one with a "
                               "name of its own, which a transition assigns, can be"),
        Fault::Kind::not_explorable);
  }
}

// Copies what the assigned values hold of the scratch heap, keeping its sharing and its cycles.
void Machine::keep_assigned() {
  std::unordered_map<const Object*, Object*> copies;
  std::vector<Value*> pending;
  for (const Value* cell : std::exchange(unkept_, {})) pending.push_back(&assignments_[cell]);
  while (!pending.empty()) {
    Value& value = *pending.back();
    pending.pop_back();
    if (value.is_integer() || value.object().shared) continue;
    Object& old = value.object();
    Object*& copy = copies[&old];
    if (copy == nullptr) {
      copy = &kept_.copy_of(old);
      for (Value& field : copy->values()) pending.push_back(&field);
    }
    value = Value(copy);
  }
}

const Assignments& Machine::assignments() {
  keep_assigned();
  return assignments_;
}

void Machine::set_assignments(Assignments assignments) {
  assignments_ = std::move(assignments);
  unkept_.clear();
}

void Machine::reset() {
  if (!unkept_.empty()) keep_assigned();
  stored.clear();
  scratch_->clear();
}

void Machine::collect(const std::function<void(Collector&)>& keep_roots) {
  // Small enough for the cache, and large enough to make a collection rare.
  constexpr std::size_t kLeastRoom = 400 << 10, kRoomForRoot = 512;
  if (!other_space_) other_space_ = std::make_unique<Heap>(Image::kMaxHeapBytes);
  Collector collector(*other_space_);
  for (Value& contents : stored) collector.keep(contents);
  for (auto& [cell, contents] : assignments_) collector.keep(contents);
  keep_roots(collector);
  unkept_.clear();
  scratch_->recycle();
  scratch_.swap(other_space_);
  heap_ = scratch_.get();
  crowded_at_ = 2 * heap_->bytes() + kLeastRoom +
                std::min(kRoomForRoot * collector.roots(), Image::kMaxHeapBytes / 8);
}

Simulator& Machine::simulation(std::string_view refusal) const {
  if (simulator == nullptr) throw Fault(std::string(refusal));
  return *simulator;
}

bool Machine::contains(const ColourSet& colours, Value value) {
  if (!colours.restricted) return true;
  const auto within = [](const std::optional<ColourSet::Range>& range, Value item) {
    return !range || (compare(range->low, item) <= 0 && compare(item, range->high) <= 0);
  };
  const auto& parts = colours.parts;
  switch (colours.kind) {
    case ColourSet::Kind::index:
      return within(colours.range, value[0]);
    case ColourSet::Kind::string:
      return within(colours.length, Value::of(std::ssize(value.text()))) &&
             std::ranges::all_of(value.text(), [&](unsigned char each) {
               return within(colours.range, Value::of(each));
             });
    case ColourSet::Kind::variant:
      return value.is_integer() || contains(*parts[value.tag()].colours, value[0]);
    case ColourSet::Kind::product:
    case ColourSet::Kind::record:
      return std::ranges::all_of(parts, [&](const ColourSet::Part& part) {
        return contains(*part.colours, value[part.position]);
      });
    case ColourSet::Kind::list: {
      std::int64_t length = 0;
      for (; !value.is_integer(); value = value[1], ++length) {
        if (!contains(*parts[0].colours, value[0])) return false;
      }
      return within(colours.length, Value::of(length));
    }
    case ColourSet::Kind::subset:
      if (colours.size) {
        return colours.position_of(value) &&
               (colours.predicate || contains(*parts[0].colours, value));
      }
      return contains(*parts[0].colours, value) && call(colours.predicate, {&value, 1}).truth();
    default:
      return within(colours.range, value);
  }
}

}  // namespace trawl::ml

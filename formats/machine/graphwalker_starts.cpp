// Where the walks of a GraphWalker project begin.

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/machine/graphwalker.hpp"

namespace trawl {
namespace {

class StartFinder {
 public:
  StartFinder(const WalkerModels& models, const std::string& file, const LoadOptions& options)
      : models_(models), file_(file), options_(options) {
    // GraphWalker looks for an id among a model's vertices before its edges.
    for (std::uint32_t model = 0; model < models.size(); ++model) {
      for (const WalkerModel::Vertex& vertex : models[model].vertices)
        all_.push_back({model, &vertex});
      for (const WalkerModel::Edge& edge : models[model].edges)
        all_.push_back({model, nullptr, &edge});
    }
  }

  WalkerStarts find() const {
    if (!options_.start.empty()) return {{given()}};
    const std::vector<WalkerStart> starts = declared();
    return starts.empty() ? guessed() : WalkerStarts{starts};
  }

 private:
  using Starts = std::vector<WalkerStart>;

  static const WalkerModel::Element& element(const WalkerStart& start) {
    if (start.vertex != nullptr) return *start.vertex;
    return *start.edge;
  }
  static const std::string& label(const WalkerStart& start) {
    if (start.vertex != nullptr) return start.vertex->label();
    return start.edge->name.empty() ? start.edge->id : start.edge->name;
  }
  std::string in_model(const WalkerStart& start, const std::string& name) const {
    return models_[start.model].name + '.' + name;
  }

  bool is_blocked(const WalkerStart& start) const {
    const auto is_blocked_end = [&](const WalkerModel::Vertex& vertex) {
      return vertex.blocked && (vertex.id == start.edge->source || vertex.id == start.edge->target);
    };
    return element(start).blocked ||
           (start.edge != nullptr &&
            std::ranges::any_of(models_[start.model].vertices, is_blocked_end));
  }

  // Those that pass the test, with one vertex for each shared state.
  template <class Test>
  Starts those(const Test& test) const {
    Starts found;
    std::map<std::string, std::uint32_t> sharers;
    for (const WalkerStart& start : all_) {
      if (!test(start)) continue;
      if (start.vertex != nullptr && !start.vertex->shared.empty() &&
          sharers.try_emplace(start.vertex->shared, start.model).first->second != start.model) {
        continue;
      }
      found.push_back(start);
    }
    return found;
  }

  template <class Name>
  static std::string listed(const Starts& starts, const Name& name) {
    constexpr std::size_t kShown = 8;
    std::vector<std::string> names;
    for (const WalkerStart& start : std::span(starts).first(std::min(starts.size(), kShown)))
      names.push_back(name(start));
    return fmt::format("{}{}", fmt::join(names, ", "), starts.size() > kShown ? ", ..." : "");
  }

  WalkerStart given() const {
    const std::string& wanted = options_.start;
    const auto names = [&](const WalkerStart& start, const std::string& name) {
      return name == wanted || in_model(start, name) == wanted;
    };
    Starts found = those([&](const WalkerStart& start) { return names(start, label(start)); });
    if (found.empty())
      found = those([&](const WalkerStart& start) { return names(start, element(start).id); });
    if (found.empty()) {
      std::set<std::string> known;
      for (const WalkerStart& start : all_)
        known.insert({label(start), in_model(start, label(start))});
      throw InputError({file_},
                       fmt::format("{} names '{}', which is no vertex and no edge{}",
                                   spelled(Setting::start), wanted, suggestion(wanted, known)));
    }
    if (found.size() > 1) {
      const auto exact = [&](const WalkerStart& start) {
        const auto is_namesake = [&](const WalkerStart& other) {
          return other.model == start.model;
        };
        const bool needs_id = std::ranges::count_if(found, is_namesake) > 1;
        return in_model(start, needs_id ? element(start).id : label(start));
      };
      throw InputError({file_}, fmt::format("several elements are called '{}'; give {} one of {}",
                                            wanted, spelled(Setting::start), listed(found, exact)));
    }
    if (is_blocked(found[0])) throw InputError(element(found[0]).where, "the start is blocked");
    return found[0];
  }

  Starts declared() const {
    Starts found, blocked;
    std::map<std::string, std::vector<std::string>> stale;  // by file
    for (std::uint32_t model = 0; model < models_.size(); ++model) {
      const std::string& id = models_[model].start;
      if (id.empty()) continue;
      const auto start = std::ranges::find_if(all_, [&](const WalkerStart& one) {
        return one.model == model && element(one).id == id;
      });
      if (start == all_.end()) {
        stale[models_[model].where.file].push_back(
            fmt::format("'{}' of model '{}'", id, models_[model].name));
      } else {
        (is_blocked(*start) ? blocked : found).push_back(*start);
      }
    }
    if (found.empty() && !blocked.empty()) {
      throw InputError(
          element(blocked[0]).where,
          fmt::format("the start is blocked; {} names another", spelled(Setting::start)));
    }
    // GraphWalker Studio saves one model's start with all the others.
    for (const auto& [file, ids] : stale) {
      options_.warn(
          fmt::format("{}: skipped, as in GraphWalker, are start ids that their model lacks: {}",
                      file, fmt::join(ids, ", ")));
    }
    return found;
  }

  // The ways into the project: the edges from nowhere, the vertices that nothing leads to, and the
  // shared states through which the models of another file would enter.
  Starts entrances() const {
    std::set<std::pair<std::uint32_t, std::string>> left, entered;
    std::map<std::string, std::set<std::uint32_t>> sharers;
    std::set<std::string> entered_shared;
    for (const auto& [model, vertex, edge] : all_) {
      if (edge == nullptr || edge->blocked) continue;
      left.emplace(model, edge->source);
      if (edge->source != edge->target) entered.emplace(model, edge->target);
    }
    for (const auto& [model, vertex, edge] : all_) {
      if (vertex == nullptr || vertex->shared.empty()) continue;
      sharers[vertex->shared].insert(model);
      if (entered.contains({model, vertex->id})) entered_shared.insert(vertex->shared);
    }
    const auto is_left = [&](const WalkerStart& start) {
      return start.vertex != nullptr && !start.vertex->blocked &&
             left.contains({start.model, start.vertex->id});
    };
    Starts found = those([&](const WalkerStart& start) {
      return start.edge != nullptr && start.edge->source.empty() && !is_blocked(start);
    });
    if (!found.empty()) return found;
    found = those([&](const WalkerStart& start) {
      if (!is_left(start)) return false;
      const std::string& shared = start.vertex->shared;
      if (shared.empty()) return !entered.contains({start.model, start.vertex->id});
      return sharers[shared].size() == 1 || !entered_shared.contains(shared);
    });
    if (found.empty()) found = those(is_left);
    if (!found.empty()) return found;
    return those(
        [](const WalkerStart& start) { return start.vertex != nullptr && !start.vertex->blocked; });
  }

  // GraphWalker has no default: users of Java name the start in their code.
  WalkerStarts guessed() const {
    const Starts found = entrances();
    if (found.empty()) throw InputError({file_}, "the file has no vertices");
    const auto name = [&](const WalkerStart& start) {
      return models_.size() > 1 ? in_model(start, label(start)) : label(start);
    };
    if (found.size() > 1) {
      return {{found[0]},
              true,
              fmt::format("no model has a start element; name one with {}, such as {}; or add "
                          "the file that has it with {}",
                          spelled(Setting::start), listed(found, name),
                          spelled(Setting::further_files))};
    }
    options_.warn(
        fmt::format("{}: no start element is given, so the model starts at '{}', its "
                    "only way in; {} names another",
                    file_, name(found[0]), spelled(Setting::start)));
    return {found, true};
  }

  const WalkerModels& models_;
  const std::string& file_;
  const LoadOptions& options_;
  Starts all_;  // every vertex and edge
};

}  // namespace

WalkerStarts find_walker_starts(const WalkerModels& models, const std::string& file,
                                const LoadOptions& options) {
  return StartFinder(models, file, options).find();
}

}  // namespace trawl

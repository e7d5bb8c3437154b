#include "formats/online/walker_briefing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "engine/model/controls.hpp"

namespace trawl::online {
namespace {

class WalkerBriefing final : public Briefing {
 public:
  explicit WalkerBriefing(std::shared_ptr<const WalkerProject> project)
      : project_(std::move(project)) {
    for (const Element& element : project_->elements) {
      if (element.is_edge) edges_.emplace(element.in_chart, &element);
      models_.insert(element.model);
    }
  }

  std::string about(const ModelPtr& model, const Planned& step) override {
    use(model);
    before_.clear();
    after_.clear();
    model->contents(step.source, before_);
    model->contents(step.target, after_);
    const Element* edge = edge_of(step);
    if (edge == nullptr) return {};
    last_model_ = edge->model;
    const auto name_of = [&](std::uint32_t vertex) {
      return datum_text(project_->elements[vertex].name);
    };
    return fmt::format(
        R"({}, "edge": {}, "source": {}, "target": {}, "before": {}, "variables": {})",
        step.model.empty() ? R"(, "model": )" + datum_text(edge->model) : "",
        datum_text(edge->name), name_of(edge->source), name_of(edge->next.at(0)),
        variables_in(before_), variables_in(after_));
  }

  void set(const ModelPtr& model, std::string_view variables, std::vector<Word>& state) override {
    use(model);
    const std::vector<Part>& parts = model->outline().parts;
    const Datum values = Datum::parse(variables);
    for (auto value = values.begin(); value != values.end(); ++value) {
      const auto part = std::ranges::find_if(parts, [&](const Part& one) {
        return one.kind == Part::Kind::variable &&
               (one.name == value.key() || one.name == last_model_ + '.' + value.key());
      });
      if (part == parts.end() || !controls_->assign(state, part - parts.begin(), *value))
        throw InputError(fmt::format("the adapter sets '{}', which no action of the model assigns",
                                     value.key()));
    }
  }

 private:
  using Element = WalkerProject::Element;

  void use(const ModelPtr& model) {
    if (model == model_) return;
    controls_ = model->controls();
    model_ = model;
  }

  // Those of the last model, and the global ones.
  std::string variables_in(const std::vector<Holding>& held) const {
    Datum variables = Datum::object();
    for (const Holding& one : held) {
      const Part& part = model_->outline().parts[one.part];
      if (part.kind != Part::Kind::variable) continue;
      const std::size_t dot = part.name.rfind('.');
      const std::string owner = dot == std::string::npos ? "" : part.name.substr(0, dot);
      if (owner == last_model_ || !models_.contains(owner) || owner.empty())
        variables[owner == last_model_ ? part.name.substr(dot + 1) : part.name] =
            controls_->datum(one.value);
    }
    return datum_text(variables);
  }

  // Several edges can have one name. One that leads to where the step ends, from where it began, is
  // best.
  const Element* edge_of(const Planned& step) const {
    const auto has = [&](const std::vector<Holding>& held, std::uint32_t vertex) {
      return std::ranges::any_of(held, [&](const Holding& one) {
        return model_->outline().parts[one.part].name == project_->elements[vertex].in_chart;
      });
    };
    const Element* found = nullptr;
    for (auto [edge, end] = edges_.equal_range(step.input); edge != end; ++edge) {
      const Element& one = *edge->second;
      if ((!step.model.empty() && one.model != step.model) || !has(after_, one.next.at(0)))
        continue;
      if (found == nullptr || has(before_, one.source)) found = &one;
    }
    return found;
  }

  std::shared_ptr<const WalkerProject> project_;
  std::multimap<std::string_view, const Element*> edges_;  // by input
  std::set<std::string> models_;
  ModelPtr model_;
  std::unique_ptr<Controls> controls_;
  std::vector<Holding> before_, after_;
  std::string last_model_;
};

}  // namespace

std::unique_ptr<Briefing> make_walker_briefing(std::shared_ptr<const WalkerProject> project) {
  return std::make_unique<WalkerBriefing>(std::move(project));
}

}  // namespace trawl::online

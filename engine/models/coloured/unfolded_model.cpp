#include "engine/models/coloured/unfolded_model.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "engine/model/wrapper.hpp"
#include "engine/models/coloured/coloured_model.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::coloured {
namespace {

class UnfoldedModel final : public ColouredModel, public Wrapper {
 public:
  UnfoldedModel(CorePtr core, std::shared_ptr<const Unfolding> unfolding, ModelPtr plain)
      : ColouredModel(std::move(core)),
        Wrapper(std::move(plain)),
        unfolding_(std::move(unfolding)) {}

  const Outline& outline() const override { return ColouredModel::outline(); }
  std::string value_text(ValueId value) const override { return ColouredModel::value_text(value); }
  // The plain net's name would be made of unfolded places.
  // NOLINTNEXTLINE(bugprone-parent-virtual-call)
  std::string state_name(StateView state) const override { return Model::state_name(state); }
  StatePredicate predicate(std::string_view text) const override {
    return ColouredModel::predicate(text);
  }
  StateNumber number(std::string_view text) const override { return ColouredModel::number(text); }
  std::string why_disabled(StateView state, std::uint32_t transition) const override {
    return ColouredModel::why_disabled(state, transition);
  }
  CutOff cut_off() const override { return ColouredModel::cut_off(); }
  PartBits bits_of(std::span<const std::uint32_t> parts) const override {
    std::vector<std::uint32_t> unfolded;
    for (std::uint32_t place = 0; place < unfolding_->origins.size(); ++place) {
      if (std::ranges::count(parts, unfolding_->origins[place].place) != 0)
        unfolded.push_back(place);
    }
    return inner().bits_of(unfolded);
  }
  Step step(StepId id) const override { return core()->steps[unfolding_->steps[id]]; }

  std::shared_ptr<const PlainNet> plain_net(Job& job) const override {
    return core()->plain_net.get(
        job, [&] { return as_plain_net(*core(), *unfolding_, inner().plain_net(job)->rules); });
  }

  void contents(StateView state, std::vector<Holding>& out) const override {
    const std::size_t first = out.size();
    inner().contents(state, out);
    for (Holding& holding : std::span(out).subspan(first)) {
      const auto [place, colour] = unfolding_->origins[holding.part];
      holding = {place, colour, holding.count};
    }
  }

  Growth growth(const Batch& recent, std::uint64_t effort) const override {
    Growth growth = inner().growth(recent, effort);
    return {places_of(std::move(growth.parts)), growth.proven};
  }

  PumpTest pump_test() const override {
    return
        [this, test = inner().pump_test()](const Cycle& cycle) { return places_of(test(cycle)); };
  }

 private:
  std::vector<std::uint32_t> places_of(std::vector<std::uint32_t> unfolded) const {
    for (std::uint32_t& part : unfolded) part = unfolding_->origins[part].place;
    sort_unique(unfolded);
    return unfolded;
  }

  std::shared_ptr<Wrapper> copy() const override { return std::make_shared<UnfoldedModel>(*this); }

  std::string legend() const override {
    std::string lines;
    for (const auto [place, colour] : unfolding_->origins) {
      lines += std::to_string(place) + ' ' + value_text(colour) + '\n';
    }
    return lines;
  }

  std::shared_ptr<const Unfolding> unfolding_;
};

}  // namespace

ModelPtr make_unfolded_model(CorePtr core, Unfolding unfolding) {
  ModelPtr plain = petri::make_model(std::exchange(unfolding.net, {}));
  return std::make_shared<UnfoldedModel>(
      std::move(core), std::make_shared<const Unfolding>(std::move(unfolding)), std::move(plain));
}

}  // namespace trawl::coloured

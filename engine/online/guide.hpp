#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/graph/path_search.hpp"
#include "engine/logic/last_step.hpp"
#include "engine/online/behaviours.hpp"
#include "engine/online/fence.hpp"
#include "engine/online/weights.hpp"
#include "engine/testing/conformance/tracker.hpp"

namespace trawl {
class Responder;
}

namespace trawl::online {

// What a campaign makes of a label. All but the behaviours and the events concern inputs.
struct Appraisal {
  std::vector<BehaviourId> behaviours;
  TextId operation = kNoText;
  double operation_weight = 1, value_weight = 1;
  std::uint64_t key = 0;  // a hash that is the same in every run
  // The step's rate or weight is its own part of the operation's, as for one target of a chain's
  // action. Otherwise the operation's steps, such as its bindings, share one weight.
  bool adds_to_operation = false;
  std::vector<Word> events = {};  // a bit for each of the guide's that the step has

  bool ruled_out() const { return operation_weight * value_weight == 0; }
};

struct Way {
  std::vector<LabelId> labels;  // empty if there is none
  bool exhaustive = false;      // more work would not find one
};

// One thread's view of the model in a campaign. It appraises the labels, and finds ways.
class Guide {
 public:
  struct Search {
    std::function<bool(LabelId, StateId target)> is_goal;
    std::uint64_t max_inputs = kUnlimited, max_work = kUnlimited;
  };

  Guide(const ModelPtr& model, const Roles& roles, const Behaviours& behaviours,
        const Weights& weights, StepEvents events, const Job& job);
  ~Guide();
  Guide(const Guide&) = delete;
  Guide& operator=(const Guide&) = delete;

  ObservedModel& model() { return model_; }
  ModelGraph& graph() { return model_.graph; }
  Fence& fence() { return fence_; }
  // For a graph that asks. Its states are the graph's, and it lasts until that is renewed.
  Responder& responder();
  // The input without its arguments.
  std::string_view operation_in(TextId input);
  const Appraisal& operator[](LabelId label) const { return appraisals_[label]; }

  // A shortest way whose last edge is a goal. It gives inputs only where the model rests.
  Way find_way(const Belief& from, const Search& search);
  // Of all searches, in units of about one edge, and the same on any machine.
  std::uint64_t work() const { return work_; }

 private:
  struct Arrival {
    LabelId label = 0;
    std::uint32_t inputs = 0;  // on the way so far
  };

  void appraise(const Step& step, LabelId label);

  const Behaviours& behaviours_;
  const Weights& weights_;
  StepEvents events_;
  const Job& job_;
  std::vector<Appraisal> appraisals_;
  std::uint64_t work_ = 0;
  PathSearch<Arrival> search_;
  ObservedModel model_;
  Fence fence_;
  ModelPtr responding_;
  std::unique_ptr<Responder> responder_;
};

}  // namespace trawl::online

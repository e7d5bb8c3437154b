#pragma once

// What nets and charts share: a mutant's states are made only as a test or a search reaches them.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/mutation/subject.hpp"

namespace trawl::mutation {

// One thread's rule of firing, for the original with any changes. A state is a string of bytes that
// means the same in every mutant. A fault in the model's code throws InputError.
class Dynamics {
 public:
  virtual ~Dynamics() = default;

  // Returns the initial state.
  virtual std::string become(Changes changes) = 0;
  // What a tester sees of the start that become() has made.
  virtual std::string_view start_output() const { return {}; }
  // Adds the state's arrows to the graph that is expanding it.
  virtual void expand(StateId id, std::string_view state, LazyGraph& graph) = 0;
  // False only if this state of the original surely has the same steps. It should cost far less
  // than expand().
  virtual bool may_differ(StateId id, std::string_view state) = 0;
  // For such a state. If only some inputs can differ, adds their arrows alone and returns those
  // inputs, sorted.
  virtual const std::vector<TextId>* expand_changed(std::string_view /*state*/,
                                                    LazyGraph& /*graph*/) {
    return nullptr;
  }
  virtual std::string name(std::string_view state) = 0;
  // A running count of the bytes of data that states refer to.
  virtual std::size_t data_seen() { return 0; }
  // Where one state stands for many of the model: a running count of those.
  virtual std::uint64_t members_seen() const { return 0; }
};

class LazySubject : public Subject {
 public:
  std::unique_ptr<Mutant> mutant() const final;
  Arrows arrows(StateId state) final;
  std::string state_name(StateId state) final { return original_->name(reference_.key_of(state)); }

  const Roles& roles() const { return roles_; }
  // What a tester sees of the step. It has no target yet.
  Arrow label_of(const Step& step) const {
    return arrow_of(step, roles_, reference_.inputs, reference_.outputs);
  }
  std::size_t reference_bytes() const;

 protected:
  explicit LazySubject(Job& job, Roles roles = {}) : job_(job), roles_(std::move(roles)) {
    reference_.marked = roles_.marked();
  }

  virtual std::unique_ptr<Dynamics> dynamics() const = 0;
  // Explores the original, or the start of a very large one. The last act of a constructor.
  void explore_original(std::unique_ptr<Dynamics> original);

  Job& job_;

 private:
  // Whether the original is worth exploring further than a search looks.
  virtual bool may_fit() const;

  Roles roles_;
  std::unique_ptr<Dynamics> original_;
};

}  // namespace trawl::mutation

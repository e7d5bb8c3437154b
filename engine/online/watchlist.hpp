#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/logic/last_step.hpp"
#include "engine/logic/ltl/automaton.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl::online {

// The requirements that a campaign watches, and what it has seen of them. All threads share it.
class Watchlist {
 public:
  struct Entry {
    struct Premise {
      std::string text;
      // The states in which it certainly held. None for a premise that one state does not decide.
      std::optional<std::uint64_t> occurred;
    };

    std::string id;
    bool is_watched = false;
    std::string left_out = {};     // why a part is not watched, or all of it; empty if none is
    std::uint64_t violations = 0;  // tests
    std::vector<Premise> premises = {};
  };

  // It accepts the runs that keep one conjunct of an entry's safety part.
  struct Monitor {
    std::uint32_t entry;
    Automaton automaton;
    std::uint32_t first_state;  // the states of all monitors are numbered in a row
  };
  struct CountedPremise {
    std::size_t entry, premise;
    Formula::NodeId node;
  };

  // It lists the requirements that a model can violate. Throws InputError for a faulty formula.
  Watchlist(const ModelPtr& model, std::span<const Requirement> requirements, Job& job);

  // It has the nodes that the monitors and the premises read.
  const Formula& formula() const { return formula_; }
  const std::vector<Monitor>& monitors() const { return monitors_; }
  std::uint32_t monitor_of(std::uint32_t state) const { return monitor_of_[state]; }
  const std::vector<CountedPremise>& premises() const { return premises_; }
  const std::string& id(std::size_t entry) const { return entries_[entry].id; }
  // What the atoms `fired`, `entered` and `enabled` ask of a step, and by event the atom's node.
  const StepEvents& events() const { return events_; }
  const std::vector<Formula::NodeId>& event_nodes() const { return event_nodes_; }

  // `occurred` is by counted premise, and `violated` lists entries.
  void add_test(std::span<const std::uint64_t> occurred, std::span<const std::uint32_t> violated);
  // The model has a draw whose outcome the system does not tell, so nothing is certain any more.
  void note_hidden_draw();
  std::vector<Entry> entries() const;

 private:
  void add_monitors(const Requirement& requirement);
  void add_premises(const Formula& formula);

  bool joins_steps_ = false;
  Formula formula_;
  std::vector<Monitor> monitors_;
  std::vector<std::uint32_t> monitor_of_;  // by state
  std::vector<CountedPremise> premises_;
  StepEvents events_;
  std::vector<Formula::NodeId> event_nodes_;

  mutable std::mutex mutex_;  // for all of an entry but its id
  std::vector<Entry> entries_;
};

}  // namespace trawl::online

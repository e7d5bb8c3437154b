#include "engine/mutation/judge/interfaced_subject.hpp"

#include <algorithm>
#include <map>

#include "engine/interface/interfaced_model.hpp"
#include "engine/mutation/judge/lazy_subject.hpp"
#include "engine/support/bytes.hpp"
#include "engine/testing/code/code_tests.hpp"

namespace trawl::mutation {
namespace {

class InterfacedSubject final : public LazySubject {
 public:
  InterfacedSubject(const ModelPtr& model, Job& job,
                    const std::function<std::unique_ptr<Subject>(const ModelPtr&, Job&)>& plain);

  std::uint64_t element(Change change) const override { return plain_->element(change); }
  Description describe(Change change) const override { return plain_->describe(change); }
  ModelPtr build(Changes changes) const override { return plain_->build(changes); }
  ModelPtr timed_model() const override {
    return interface->clock ? nullptr : plain_->timed_model();
  }

  const ModelPtr original;
  // A real clock's margin says where a test may stand, and is no part of what a mutant does.
  const std::shared_ptr<const Interface> interface;
  std::map<std::string, Call> inputs;

 private:
  std::unique_ptr<Dynamics> dynamics() const override;
  bool may_fit() const override { return false; }
  void choose_inputs(const ModelPtr& model);

  std::unique_ptr<Job> brief_;
  std::unique_ptr<Subject> plain_;
};

// A state is a byte that says whether it is a mutant's, since those number their values in their
// own way, and then its words.
class InterfacedDynamics final : public Dynamics {
 public:
  explicit InterfacedDynamics(const InterfacedSubject& subject) : subject_(subject) {}

  std::string become(Changes changes) override {
    tag_ = changes.empty() ? 'o' : 'm';
    model_ = interfaced(changes.empty() ? subject_.original : subject_.build(changes),
                        subject_.interface);
    responder_ = responder_for(model_, {});
    return key_of(responder_->initial_state());
  }
  std::string_view start_output() const override { return model_->outline().start.output; }

  void expand(StateId /*id*/, std::string_view state, LazyGraph& graph) override {
    read_bytes(state.substr(1), words_);
    for (const auto& [input, call] : subject_.inputs) {
      for (const trawl::Response& response :
           responder_->respond(words_, call, Responder::Detail::answers).list) {
        const Arrow seen = subject_.label_of({input, response.step.output});
        graph.add(seen.input, seen.output, key_of(response.state));
      }
    }
  }

  bool may_differ(StateId /*id*/, std::string_view /*state*/) override { return tag_ == 'm'; }
  std::string name(std::string_view state) override {
    read_bytes(state.substr(1), words_);
    return model_->state_name(words_);
  }
  std::uint64_t members_seen() const override { return responder_->calls(); }

 private:
  std::string key_of(const std::vector<Word>& state) const {
    return tag_ + std::string(bytes_of(state));
  }

  const InterfacedSubject& subject_;
  char tag_ = 'o';
  ModelPtr model_;
  std::unique_ptr<Responder> responder_;
  std::vector<Word> words_;
};

InterfacedSubject::InterfacedSubject(
    const ModelPtr& model, Job& job,
    const std::function<std::unique_ptr<Subject>(const ModelPtr&, Job&)>& plain)
    : LazySubject(job),
      original(without_interface(model)),
      interface(interface_of(*model)->exact()),
      brief_(std::make_unique<Job>(JobOptions{.threads = 1, .seed = job.seed(), .max_states = 1},
                                   Job::SharingMemory{})),
      plain_(plain(original, *brief_)) {
  constexpr std::uint64_t kMostCalls = 2'000'000;
  operators_ = plain_->operators();
  choose_inputs(model);
  explore_original(dynamics());
  max_pairs_ = std::min(max_pairs_, kMostCalls / std::max<std::size_t>(inputs.size(), 1));
}

void InterfacedSubject::choose_inputs(const ModelPtr& model) {
  const std::unique_ptr<Responder> responder = responder_for(model, {});
  std::vector<std::string> texts = further_inputs_of(*model);
  for (std::uint32_t id = 0; id < responder->operations().size(); ++id) {
    Domain all;
    for (const Operation::Parameter& parameter : responder->operations()[id].parameters)
      all.parts.push_back(parameter.domain);
    std::vector<Datum> combinations;
    if (!all.list(Domain::kMostListed, combinations)) {
      note_sampled_inputs();
      continue;
    }
    for (const Datum& arguments : combinations) texts.push_back(responder->spell({id, arguments}));
  }
  if (responder->heeds_answers()) note_sampled_inputs();
  if (has_sampled_inputs()) {
    for (const std::vector<std::string>& test : telling_tests(model, job_.seed()))
      texts.insert(texts.end(), test.begin(), test.end());
  }
  for (const std::string& text : texts) {
    if (std::optional<Call> call = responder->read(text)) inputs.emplace(text, std::move(*call));
  }
}

std::unique_ptr<Dynamics> InterfacedSubject::dynamics() const {
  return std::make_unique<InterfacedDynamics>(*this);
}

}  // namespace

std::unique_ptr<Subject> interfaced_subject(
    const ModelPtr& model, Job& job,
    const std::function<std::unique_ptr<Subject>(const ModelPtr&, Job&)>& plain) {
  return std::make_unique<InterfacedSubject>(model, job, plain);
}

}  // namespace trawl::mutation

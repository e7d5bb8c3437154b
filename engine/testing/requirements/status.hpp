#pragma once

// Requirements as questions to check(). A requirement's transitions ask whether some run fires one,
// a condition asks whether some run meets it, and any other formula is asked as it is. The
// questions of one requirement are alternatives, so the best answer decides.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/logic/check.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

// From the best to the worst. An open alternative may yet be proved, which a vacuous one is not.
enum class Status : std::uint8_t { proved, open, vacuous, violated };
// In the order in which a summary lists them.
inline constexpr std::array kStatuses{Status::proved, Status::violated, Status::vacuous,
                                      Status::open};

std::string_view name_of(Status status);
Status status_of(const Answer& answer);

struct Judgement {
  std::string id;
  Answer answer;  // to the alternative that decides

  Status status() const { return status_of(answer); }
};

// Appends the questions, each named by its requirement's id.
void add_questions(std::span<const Requirement> requirements, std::vector<Question>& questions);

// One for each requirement, from the questions that add_questions() has made and their answers.
std::vector<Judgement> judgements_of(std::span<const Question> questions,
                                     std::span<const Answer> answers);

}  // namespace trawl

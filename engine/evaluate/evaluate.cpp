#include <boost/mp11/algorithm.hpp>

#include "engine/evaluate/exam.hpp"
#include "engine/operations.hpp"

namespace forage {

Evaluation perform(Engine& engine, const Evaluate& request) {
  const Exam exam(engine, request);
  return exam.run(exam.examinees()).evaluation;
}

Comparison perform(Engine& engine, const Compare& request) {
  Evaluate settings = static_cast<const Evaluate&>(request);
  if (settings.test.empty() && !settings.leave_one_out && !settings.cold && !settings.holdout) {
    settings.holdout = 0.2;
  }
  const Exam exam(engine, settings);
  const std::vector<Examinee> examinees = exam.examinees();

  Comparison comparison;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Algorithm>>([&](auto algorithm) {
    settings.algorithm = algorithm.value;
    const Marks marks = exam.run(examinees);
    comparison.algorithms.push_back({marks.evaluation, algorithm.value, marks.query_ms});
  });
  return comparison;
}

}  // namespace forage

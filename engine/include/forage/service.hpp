#pragma once

#include <boost/mp11/algorithm.hpp>
#include <utility>
#include <variant>

#include "forage/admin.hpp"
#include "forage/changes.hpp"
#include "forage/error.hpp"
#include "forage/evaluate.hpp"
#include "forage/recommend.hpp"
#include "forage/specimens.hpp"
#include "forage/transfer.hpp"

namespace forage {

/// Every operation. Each alternative states its `name` and its `Answer`, which is all that the
/// command line, the JSON codec and the wire need to know.
using Request =
    std::variant<Batch, Recommend, Walk, Evaluate, Compare, Tune, Show, Stats, Export, Check,
                 Compact, Backup, Drop, Classify, Neighbors, Validate, Distances>;

template <class Operation>
using AnswerTo = Operation::Answer;

/// The answer to a Request has the same index().
using Answer = boost::mp11::mp_transform<AnswerTo, Request>;

/// What a Database does, here or behind a Client. Safe to share between threads. Nothing throws.
class Service {
 public:
  virtual ~Service() = default;

  virtual Result<Answer> run(const Request& request) = 0;

  /// Stores all of `rows` or none, while queries and writes go on.
  virtual Result<Imported> import(const Import& request, RowSource& rows) = 0;

  template <class Operation>
  Result<AnswerTo<Operation>> ask(Operation request) {
    return run(Request{std::move(request)}).transform([](Answer answer) {
      return std::get<AnswerTo<Operation>>(std::move(answer));
    });
  }

  Result<Written> write(Batch batch) { return ask(std::move(batch)); }
  Result<Recommendations> recommend(Recommend request) { return ask(std::move(request)); }
  Result<Moves> walk(Recommend request) { return ask(Walk{std::move(request)}); }
  Result<Evaluation> evaluate(Evaluate request) { return ask(std::move(request)); }
  Result<Comparison> compare(Evaluate request) { return ask(Compare{std::move(request)}); }
  Result<Tuning> tune(Tune request = {}) { return ask(std::move(request)); }

  Result<Classification> classify(Classify request) { return ask(std::move(request)); }
  Result<Neighborhood> neighbors(Neighbors request) { return ask(std::move(request)); }
  Result<Validation> validate(Validate request = {}) { return ask(std::move(request)); }
  Result<DistanceTable> distances(Distances request = {}) { return ask(std::move(request)); }

  Result<Shown> show(Show request) { return ask(std::move(request)); }
  Result<Statistics> stats(Stats request = {}) { return ask(std::move(request)); }
  Result<Exported> export_rows(Export request = {}) { return ask(std::move(request)); }
  Result<Checked> check() { return ask(Check{}); }
  Result<Compacted> compact() { return ask(Compact{}); }
  Result<BackedUp> backup(Backup request) { return ask(std::move(request)); }
  Result<Dropped> drop(Drop request) { return ask(std::move(request)); }
};

}  // namespace forage

#pragma once

#include "engine/engine.hpp"
#include "forage/service.hpp"

// One overload for each alternative of Request. They throw a Failure where Database returns an
// Error.
namespace forage {

Written perform(Engine& engine, const Batch& request);
Recommendations perform(Engine& engine, const Recommend& request);
Moves perform(Engine& engine, const Walk& request);

Evaluation perform(Engine& engine, const Evaluate& request);
Comparison perform(Engine& engine, const Compare& request);
Tuning perform(Engine& engine, const Tune& request);

Classification perform(Engine& engine, const Classify& request);
Neighborhood perform(Engine& engine, const Neighbors& request);
Validation perform(Engine& engine, const Validate& request);
DistanceTable perform(Engine& engine, const Distances& request);

Shown perform(Engine& engine, const Show& request);
Statistics perform(Engine& engine, const Stats& request);
Checked perform(Engine& engine, const Check& request);
Compacted perform(Engine& engine, const Compact& request);
BackedUp perform(Engine& engine, const Backup& request);
Dropped perform(Engine& engine, const Drop& request);

Exported perform(Engine& engine, const Export& request);

// For the rows that a graph holds; collections.hpp has the same for specimens.
Exported export_graph(Engine& engine, const Export& request);
Imported import_graph(Engine& engine, const Import& request, RowSource& rows);

}  // namespace forage

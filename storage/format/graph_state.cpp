#include "storage/format/graph_state.hpp"

namespace forage::storage {
namespace {

/// The stored order of the whole numbers; the ceiling and the constants follow them.
void for_each_number(auto& state, auto visit) {
  visit(state.id);
  for (auto& count : state.issued) visit(count);
  for (auto& count : state.rows) visit(count);
  for (auto& count : state.edges) visit(count);
  for (auto& log : state.logs) {
    visit(log.records);
    visit(log.cells);
  }
}

GraphState decode(std::string_view bytes) {
  Decoder in(bytes);
  GraphState state;
  for_each_number(state, [&]<class T>(T& value) { value = in.varint<T>(); });
  state.item_weight_ceiling = in.real();
  while (!in.done()) state.constants.push_back(in.real());
  return state;
}

}  // namespace

Encoder GraphState::encode() const {
  Encoder out;
  for_each_number(*this, [&](auto value) { out.varint(static_cast<std::uint64_t>(value)); });
  out.real(item_weight_ceiling);
  for (const double constant : constants) out.real(constant);
  return out;
}

std::map<std::string, GraphState> read_graphs(const Snapshot& snapshot) {
  std::map<std::string, GraphState> graphs;
  snapshot.scan(Family::meta, graph_prefix, [&](std::string_view key, std::string_view value) {
    graphs.emplace(key.substr(graph_prefix.size()), decode(value));
  });
  return graphs;
}

}  // namespace forage::storage

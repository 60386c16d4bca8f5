#include <forage/forage.hpp>
#include <print>

int main() {
  auto db = forage::Database::open("shop.db").value();
  db.write(forage::Batch{}.add("ana", "kettle").add("ben", "kettle").add("ben", "teapot")).value();
  for (const auto& item : db.recommend({.user = "ana", .top = 10}).value().items) {
    std::println("{} {:.2f}", item.id, item.score);
  }
}

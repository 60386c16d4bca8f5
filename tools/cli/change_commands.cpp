#include "tools/cli/command.hpp"

namespace forage::cli {

std::vector<Command> change_commands() {
  return {
      {"add",
       "Add to the weight of an edge",
       {"DB", "USER", "ITEM", "[WEIGHT]"},
       {"forage add shop.db ana kettle --weight 2"}},
      {"set",
       "Replace the weight of an edge",
       {"DB", "USER", "ITEM", "WEIGHT"},
       {"forage set shop.db ana kettle 5", "forage set shop.db ana toaster --weight -1"}},
      {"remove", "Remove an edge", {"DB", "USER", "ITEM"}, {"forage remove shop.db ana kettle"}},
      {"forget",
       "Remove every trace of a user, an item or a specimen",
       {"DB"},
       {"forage forget shop.db --user ana"}},
      {"hide", "Keep an item out of every answer", {"DB", "ITEM"}, {"forage hide shop.db kettle"}},
      {"unhide",
       "Let a hidden item appear again",
       {"DB", "ITEM"},
       {"forage unhide shop.db kettle"}},
      {"weigh",
       "Set the weight of an item",
       {"DB", "ITEM", "WEIGHT"},
       {"forage weigh shop.db kettle 0.5"}},
      {"befriend",
       "Set how much one user trusts another",
       {"DB", "USER", "FRIEND", "[WEIGHT]"},
       {"forage befriend shop.db ana ben --weight 3"}},
      {"unfriend",
       "Remove one user's trust in another",
       {"DB", "USER", "FRIEND"},
       {"forage unfriend shop.db ana ben"}},
      {"tag",
       "Replace the tags of an item or a user",
       {"DB", "[TAGS...]"},
       {"forage tag shop.db --item kettle kitchen electric"}},
      {"expire",
       "Remove the edges that were last touched before a time",
       {"DB"},
       {"forage expire shop.db --before 2024-01-01"}},
      {"write",
       "Make several changes, all or none",
       {"DB", "CHANGES"},
       {R"(forage write shop.db '[{"do":"hide","item":"mug"},{"do":"unhide","item":"cup"}]')"}},
  };
}

}  // namespace forage::cli

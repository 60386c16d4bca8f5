#include "tools/cli/plot_file.hpp"

#include <fstream>

namespace forage::cli {

std::optional<std::string> plot_path(const Arguments& arguments, const std::string& flag) {
  auto path = arguments.one(flag);
  if (path && !path->ends_with(".svg") && !path->ends_with(".SVG")) {
    throw Usage("plots are SVG, so --" + flag + " needs a name that ends in .svg, not " +
                quote(*path));
  }
  return path;
}

void save_plot(const std::string& path, std::string_view svg) {
  std::ofstream file(path, std::ios::binary);
  file << svg;
  file.close();
  if (!file) fail_with_errno("cannot write " + quote(path));
}

}  // namespace forage::cli

#pragma once

// All that an embedding program needs. Read database.hpp and service.hpp first.

#include "forage/database.hpp"
#include "forage/files.hpp"
#include "forage/limits.hpp"

#pragma once

#define REFSHOT_VERSION "0.1.0"

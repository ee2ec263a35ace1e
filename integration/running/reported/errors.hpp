#pragma once

/// "overflow", "overrun", "leak" or "race". Any other word is no error.
void commit(const char* error);

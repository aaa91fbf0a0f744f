// The parts of the driver for whatever has an ODBC driver, on unixODBC. SQL Server is reached through that of
// FreeTDS, and Oracle through its own. Text crosses as UTF-16, so no locale or client setting can spoil it.
#pragma once

#include "runtime/base/shared_library.h"
#include "runtime/database/driver.h"

#include <sql.h>
#include <sqlext.h>

namespace ktrc::db::odbc {

extern SharedLibrary libodbc;
#define ODBC(function) KTRC_SHARED(libodbc, SQL##function)

class Handle {
public:
  Handle(SQLSMALLINT kind, const Handle *parent);
  Handle(const Handle &) = delete;
  ~Handle() { ODBC(FreeHandle)(kind, raw); }

  /// Throws the handle's diagnostics if the status is a failure. Returns false for "no data".
  bool check(SQLRETURN status) const;
  operator SQLHANDLE() const { return raw; }

private:
  SQLSMALLINT kind;
  SQLHANDLE raw = nullptr;
};

/// With a zero after its end.
std::span<SQLWCHAR> widen(Arena &arena, std::string_view text);
Str narrow(Arena &arena, std::span<const SQLWCHAR> text);

std::string connectionString(const ConnectionSettings &settings, const Handle &environment);
std::vector<Column> columnsOf(const Handle &statement, const ConnectionSettings &settings);

} // namespace ktrc::db::odbc

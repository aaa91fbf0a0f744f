// HTTP, which saves a reply to a file.
#include "frontend/jobs/entry.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerHttp(Entry &entry) {
  linkCurl(entry.project);
  Attr headers = Attr::list();
  for (const Setting &header : entry["headers"].all("header"))
    if (std::string name = header["header_name"].text(), value = header["header_value"].text();
        !value.empty())
      headers.add(Attr::dict({{"name", name}, {"value", value}}));
  entry.call("http.download")
      .text("url", "url")
      .text("target", "targetfilename")
      .text("upload", "uploadfilename")
      .flag("append", "file_appended")
      .flag("stamped", "date_time_added")
      .set("extension", entry["targetfilename_extension"].textOr(entry["targetfilename_extention"].text()))
      .flag("fromRows", "run_every_row")
      .set("fields", Attr::dict({{"url", entry["url_fieldname"].textOr("URL")},
                                 {"upload", entry["upload_fieldname"].textOr("UPLOAD")},
                                 {"target", entry["dest_fieldname"].textOr("DESTINATION")}}))
      .text("user", "username")
      .text("password", "password")
      .text("proxyHost", "proxy_host")
      .text("proxyPort", "proxy_port")
      .text("directHosts", "non_proxy_hosts")
      .flag("addToResult", "addfilenameresult", true)
      .set("headers", headers);
}
KTRC_JOB_ENTRY(HTTP, lowerHttp);

} // namespace ktrc::frontend

"""The same workloads for the fastest tools a user could rewrite them in. Each writes the same bytes as Kettle."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

ORDERS = """read_csv('{data}/{file}', header=true, auto_detect=false, escape='"',
  columns={{id:'BIGINT', customer_id:'BIGINT', name:'VARCHAR', email:'VARCHAR', city:'VARCHAR', country:'VARCHAR',
  ordered:'DATE', quantity:'BIGINT', price:'DECIMAL(18,2)', status:'VARCHAR', note:'VARCHAR'}})"""
LOG_PATTERN = r"^(\S+) - (\S+) \[([^\]]+)\] (GET|POST) (\S+) (\d{3}) (\d+)$"
LOG_FIELDS = ["address", "user", "moment", "verb", "path", "status", "size"]


def duckdb_sql(workload: str, data: str, out: str) -> str | None:
    orders = ORDERS.format(data=data, file="orders.csv")
    query = {
        "copy": f"FROM {orders}",
        "start-up": "FROM " + ORDERS.format(data=data, file="orders-tiny.csv"),
        "calculate": f"""SELECT id, upper(name) loud, country, year(ordered) "year", price * quantity total
                         FROM {orders} WHERE status <> 'cancelled'""",
        "md5-script": f"SELECT id, upper(md5(email)) digest FROM {orders}",
        "md5-library": f"SELECT id, md5(email) digest FROM {orders}",
        "md5-step": f"SELECT id, md5(email) digest FROM {orders}",
        "script": f"""SELECT id, split_part(email, '@', 2) "domain",
                        upper(split_part(name, ' ', 2)) || ' ' || name[1] || '.' "label",
                        CASE WHEN price * quantity > 5000 THEN 'large' WHEN price * quantity > 500 THEN 'medium'
                             ELSE 'small' END band, strftime(ordered, '%Y%m') "month" FROM {orders}""",
        "regex": f"""SELECT unnest(regexp_extract(line, '{LOG_PATTERN}', {LOG_FIELDS}))
                     FROM read_csv('{data}/access.log', header=true, auto_detect=false, delim='\t',
                                   columns={{line:'VARCHAR'}})""",
        "lookup-group": f"""SELECT segment, country, count(id) orders, sum(quantity) units, max(price) dearest
                            FROM {orders} LEFT JOIN read_csv('{data}/customers.csv') USING (customer_id)
                            GROUP BY ALL ORDER BY segment, country""",
        "sort": f"FROM {orders} ORDER BY city, id",
        "json-read": f"""SELECT id, customer.name, customer.country, total FROM read_json('{data}/orders.jsonl',
                           format='newline_delimited', columns={{id:'BIGINT', total:'DECIMAL(18,2)',
                           customer:'STRUCT(name VARCHAR, country VARCHAR)'}})""",
    }.get(workload)
    return query and f"COPY ({query}) TO '{out}' (FORMAT csv, HEADER)"


POLARS_WORKLOADS = {"copy", "calculate", "script", "regex", "lookup-group", "sort", "json-read"}


def run_polars(workload: str, data: str, out: str) -> None:
    import polars as pl  # type: ignore[import]

    col = pl.col
    orders = pl.scan_csv(f"{data}/orders.csv", schema={
        "id": pl.Int64, "customer_id": pl.Int64, "name": pl.String, "email": pl.String, "city": pl.String,
        "country": pl.String, "ordered": pl.Date, "quantity": pl.Int64, "price": pl.Float64, "status": pl.String,
        "note": pl.String})
    total, words = col("price") * col("quantity"), col("name").str.split(" ")
    plans: dict[str, Callable[[], Any]] = {
        "copy": lambda: orders,
        "calculate": lambda: orders.filter(col("status") != "cancelled").select(
            "id", col("name").str.to_uppercase().alias("loud"), "country", year=col("ordered").dt.year(), total=total),
        "script": lambda: orders.select(
            "id", domain=col("email").str.split("@").list.get(1),
            label=words.list.get(1).str.to_uppercase() + " " + col("name").str.head(1) + ".",
            band=pl.when(total > 5000).then(pl.lit("large")).when(total > 500).then(pl.lit("medium"))
            .otherwise(pl.lit("small")), month=col("ordered").dt.strftime("%Y%m")),
        "regex": lambda: pl.scan_csv(f"{data}/access.log", separator="\t").select(
            col("line").str.extract_groups(LOG_PATTERN).struct.rename_fields(LOG_FIELDS)).unnest("line"),
        "lookup-group": lambda: orders.join(pl.scan_csv(f"{data}/customers.csv"), on="customer_id", how="left")
        .group_by("segment", "country").agg(orders=pl.len(), units=col("quantity").sum(), dearest=col("price").max())
        .sort("segment", "country"),
        "sort": lambda: orders.sort("city", "id"),
        "json-read": lambda: pl.scan_ndjson(f"{data}/orders.jsonl").select(
            "id", col("customer").struct.field("name", "country"), "total"),
    }
    plans[workload]().sink_csv(out, float_precision=2)


if __name__ == "__main__":
    run_polars(*sys.argv[1:])

package dev.penstock.runtime.internal.model.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetNameTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "/lake/orders/ | file /lake/orders",
        "file:///lake/orders | file /lake/orders",
        "s3a://key:CANARY@bucket/lake/orders?X-Amz-Signature=CANARY | s3://bucket lake/orders",
        "s3://key:CAN/ARY@bucket/lake | penstock unknown",
        "s3://bucket | s3://bucket /",
        "s3://key:12/CANARY@bucket/lake | penstock unknown",
        "me:CANARY@tcp(db:3306)/sales | penstock unknown",
        "s3://bucket/a#1.csv | s3://bucket a#1.csv",
        "hdfs://nn:8020/lake/orders | hdfs://nn:8020 /lake/orders",
        "abfss://lake@acme.dfs.core.windows.net/orders | abfss://lake@acme.dfs.core.windows.net orders",
        "kafka://a:9092,b:9092/orders | kafka://a:9092 orders",
        "jdbc:postgresql://db/sales?password=CANARY | postgres://db:5432 sales",
        "dbfs:/a;token=CANARY | penstock unknown",
        "sales.orders | penstock sales.orders"
      })
  void aLocation(String location, String expected) {
    DatasetName name = DatasetName.ofLocation(location);

    assertThat(name.namespace() + " " + name.name()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:postgresql://db/sales?user=me@corp&password=CANARY | Orders | postgres://db:5432 sales.public.orders",
        "jdbc:postgresql://a:6432,b:6432/sales?currentSchema=gold | orders | postgres://a:6432,b:6432 sales.gold.orders",
        "jdbc:postgresql://[::1]/sales | raw.\"A.b\" | postgres://[::1]:5432 sales.raw.A.b",
        "jdbc:postgresql:sales | orders | postgres://localhost:5432 sales.public.orders",
        "jdbc:mysql://me:CANARY@db/sales | orders | mysql://db:3306 sales.orders",
        "jdbc:sqlserver://db;databaseName=sales;PWD=me@CANARY | orders | sqlserver://db sales.orders",
        "jdbc:db2://db:50000/sales:user=me;password=CANARY; | orders | db2://db:50000 sales.orders",
        "jdbc:oracle:thin:me/CANARY@db:1521/sales | orders | oracle://db:1521 sales.orders",
        "jdbc:oracle:thin:me/CANARY@(DESCRIPTION=x) | orders | oracle orders",
        "jdbc:teradata://db/DATABASE=sales,USER=me,PASSWORD=CANARY | orders | teradata://db:1025 sales.orders",
        "jdbc:oracle:thin:me/CANARY | orders | oracle orders",
        "jdbc:oracle:thin:me/x@CANARY?y@db:1521/sales | orders | oracle orders",
        "jdbc:mysql://CANARY:12/34@db/sales | orders | mysql orders",
        "jdbc:oracle:thin:@db:1521/sales;password=x@CANARY | orders | oracle orders",
        "jdbc:sqlserver://db;password=a/instance=CANARY | orders | sqlserver://db orders",
        "jdbc:sqlserver://db;password={a}};serverName=CANARY};databaseName={My Sales} | orders | sqlserver://db My Sales.orders",
        "jdbc:teradata://db/PASSWORD='a,DATABASE=CANARY' | orders | teradata://db:1025 orders",
        "jdbc:postgresql:///sales?password=a/currentSchema=CANARY | orders | postgres://localhost:5432 sales.public.orders",
        "jdbc:postgresql://db/sales?currentSchema=gold,public | orders | postgres://db:5432 sales.gold.orders",
        "jdbc:duckdb:/data/a.db | orders | duckdb:/data/a.db orders",
        "jdbc:sqlite:/data/a.db?password=CANARY | orders | sqlite:/data/a.db orders"
      })
  void aTable(String url, String table, String expected) {
    DatasetName name = DatasetName.ofTable(url, table);

    assertThat(name.namespace() + " " + name.name()).isEqualTo(expected);
  }
}

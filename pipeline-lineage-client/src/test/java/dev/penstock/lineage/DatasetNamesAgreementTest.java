package dev.penstock.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.openlineage.client.utils.DatasetIdentifier;
import dev.penstock.internal.shaded.openlineage.client.utils.filesystem.FilesystemDatasetUtils;
import dev.penstock.internal.shaded.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's and Flink's listeners name data with openlineage-java, so it gives the right answers. */
class DatasetNamesAgreementTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "/lake/orders/",
        "file:/lake/orders",
        "file:///lake/orders//",
        "s3://bucket",
        "s3://bucket/",
        "s3a://Bucket/lake/orders/",
        "s3n://bucket/lake",
        "gs://my_bucket/lake/orders",
        "abfs://lake@acme.dfs.core.windows.net/orders",
        "abfss://lake@acme.dfs.core.windows.net/orders",
        "wasb://lake@acme.blob.core.windows.net/orders",
        "wasbs://lake@acme.blob.core.windows.net/a/orders/",
        "hdfs://NameNode:8020/lake/orders",
        "hdfs://cluster/lake/orders",
        "hdfs:///lake/orders",
        "hdfs:/lake/day=2026-07-03",
        "dbfs:/mnt/lake/orders/",
        "dbfs:///mnt/lake",
        "viewfs://cluster/",
        "oss://bucket/lake/orders"
      })
  void aLocation(String location) {
    assertThat(DatasetName.ofLocation(location))
        .isEqualTo(of(FilesystemDatasetUtils.fromLocation(URI.create(location))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://DB.Example.com/Sales",
        "jdbc:postgresql://db:6432/sales?user=me&password=secret",
        "jdbc:postgresql://a,B:6432,c/sales?targetServerType=primary",
        "jdbc:postgresql://[::1]/sales",
        "jdbc:postgresql://[::1]:6432,[::2]/sales",
        "jdbc:redshift://cluster.example.com/sales",
        "jdbc:redshift://cluster.example.com:5439/sales"
      })
  void aTableOfPostgresWithItsSchema(String url) {
    assertAgreement(url, List.of("gold.orders", "other.gold.orders"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mysql://DB/sales",
        "jdbc:mysql://me:secret@db:3307/sales?useSSL=true",
        "jdbc:mysql:replication://a,b:3307/sales",
        "jdbc:mysql+srv://db/sales",
        "jdbc:mariadb://db/sales",
        "jdbc:mariadb://a:3306,b/sales",
        "jdbc:sqlserver://DB;databaseName=Sales;user=me;password=secret",
        "jdbc:sqlserver://db:1433;database=sales",
        "jdbc:sqlserver://db\\Blue:1444;databaseName=sales",
        "jdbc:sqlserver://;serverName=db;portNumber=1444;instanceName=Blue;databaseName=sales",
        "jdbc:jtds:sqlserver://db:1433/sales;instance=Blue",
        "jdbc:oracle:thin:@DB:1522:ORCL",
        "jdbc:oracle:thin:@db:ORCL",
        "jdbc:oracle:thin:@db",
        "jdbc:oracle:thin:me/secret@//db/sales.example.com",
        "jdbc:oracle:thin:@tcps://a:1522,b/sales?wallet_location=/w",
        "jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS_LIST=(ADDRESS=(PROTOCOL=TCP)(HOST=A)(PORT=1522))(ADDRESS=(PROTOCOL=TCP)(HOST=b)))(CONNECT_DATA=(SERVICE_NAME=sales)))",
        "jdbc:oracle:thin:@(DESCRIPTION = (ADDRESS = (PORT = 1522)(HOST = db))(CONNECT_DATA = (SID = ORCL)))",
        "jdbc:teradata://db/DATABASE=sales,USER=me",
        "jdbc:teradata://db/DBS_PORT=1026,DATABASE=sales",
        "jdbc:db2://db/sales",
        "jdbc:trino://db/hive",
        "jdbc:clickhouse://db/sales",
        "jdbc:ch:https://db:8443/sales",
        "jdbc:cassandra://a--b/sales",
        "jdbc:crate://db/sales",
        "jdbc:oceanbase:loadbalance://a,b/sales",
        "jdbc:snowflake://Acme.snowflakecomputing.com/?db=sales&database=sales",
        "jdbc:sqlite:/data/a.db"
      })
  void aTable(String url) {
    assertAgreement(url, List.of("Orders", "gold.orders", "other.gold.orders"));
  }

  private static void assertAgreement(String url, List<String> tables) {
    for (String table : tables) {
      assertThat(DatasetName.ofTable(url, table))
          .isEqualTo(of(JdbcDatasetUtils.getDatasetIdentifier(url, table, new Properties())));
    }
  }

  private static DatasetName of(DatasetIdentifier identifier) {
    return new DatasetName(identifier.getNamespace(), identifier.getName());
  }
}

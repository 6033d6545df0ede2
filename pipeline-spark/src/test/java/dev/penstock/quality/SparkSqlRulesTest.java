package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.brief;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.spark.internal.quality.SealedFrame;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.JsonProtocol;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A SQL rule on Spark is exact or ERROR, and no log has the cell that it failed on. */
class SparkSqlRulesTest {
  private static final SparkSession SPARK = SparkCarrier.PARQUET.session();
  private static final Pattern CELLS =
      Pattern.compile("secret|98765432109876|39753086421975|32109S \\+");
  private static SealedFrame orders;

  @BeforeAll
  static void writeOrders(@TempDir Path folder) throws Exception {
    orders =
        SparkCarrier.PARQUET.stage(
            SPARK.sql(
                """
                SELECT 'secret' AS text, 2147483647 AS small, 9198765432109876543L AS big, 0 AS zero,
                  CAST(9876543210987654321 AS DECIMAL(38, 18)) AS wide, array(1, 2) AS list
                FROM range(0, 2, 1, 1)"""),
            folder);
  }

  private static CheckResult ask(SealedFrame rows, Property property, String query) {
    return result(
        DataContract.builder("orders")
            .property(property)
            .rule(Rule.sql(query).mustBe(0))
            .build()
            .check(new Data(new SparkData(rows))),
        "sql");
  }

  private static CheckResult askNumbers(String query, String... values) {
    Dataset<Row> rows =
        SPARK.createDataFrame(
            Stream.of(values).map(RowFactory::create).toList(), StructType.fromDDL("v string"));
    return ask(new SealedFrame(rows, List.of()), Property.number("v"), query);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT count(int(text)) + max(int(text)) FROM orders
          SELECT count(*) FROM orders WHERE small + small > 0
          SELECT sum(big) FROM orders
          SELECT max(int(big)) FROM orders
          SELECT count(wide * wide) FROM orders
          SELECT avg(wide) FROM orders
          SELECT sum(CAST(99e36 + zero AS DECIMAL(38, 0))) FROM orders
          SELECT sum(CAST(big AS DECIMAL(19, 0)) * 10000000000000000000) FROM orders
          SELECT percentile(small, 0.5, -big) FROM orders
          SELECT bitmap_count(bitmap_construct_agg(big)) FROM orders
          SELECT (SELECT bitmap_count(bitmap_construct_agg(big)) FROM orders)
          SELECT max(bitmap_count(b)) FROM (SELECT bitmap_construct_agg(big) OVER (PARTITION BY text) AS b FROM orders)
          SELECT max(n) FROM (SELECT count(*) OVER (ORDER BY smallint(32109 + zero) RANGE BETWEEN CURRENT ROW AND 1000 FOLLOWING) AS n FROM orders)
          SELECT count(*) FROM orders WHERE big / zero > 1
          SELECT count(*) FROM orders WHERE text > 0
          SELECT count(*) FROM orders a JOIN orders b ON int(a.text) = b.zero
          SELECT (SELECT int(max(text)) FROM orders)
          SELECT max(rank) FROM (SELECT rank() OVER (ORDER BY date(text)) AS rank FROM orders)
          SELECT count(to_date(text, 'yyyy-MM-dd')) FROM orders
          SELECT count(*) FROM orders WHERE raise_error(text) IS NULL
          SELECT count(*) FROM orders WHERE date_add(DATE '2026-01-01', small) > DATE '2026-02-01'
          SELECT count(date_sub(DATE '2026-01-01', -small)) FROM orders
          """)
  void whatCannotBeComputedIsAnErrorThatNoLogQuotes(String query) throws Exception {
    StringWriter logs = new StringWriter();
    CheckResult result = askLogged(query, logs);

    assertThat(result.outcome()).isEqualTo(CheckOutcome.ERROR);
    assertThat(result.message())
        .containsPattern("a value cannot be computed|Spark reports (?!Redacted)");
    assertThat(logs.toString()).contains("Exception in task", "Lost task", "ExceptionFailure");
    assertThat((logs + result.message()).lines()).noneMatch(CELLS.asPredicate());
  }

  @Test
  void anAggregateThatFailsIsNamedByItsKindOfFailure() {
    assertThat(ask(orders, Property.string("text"), "SELECT sum(big) FROM orders").message())
        .contains("Spark reports ARITHMETIC_OVERFLOW");
  }

  @Test
  void xpathIsRefusedSinceItsParserPrintsWhatItCannotRead() {
    CheckResult result =
        ask(
            orders,
            Property.string("text"),
            "SELECT count(XPath_String (concat('<', text, '></b>'), 'a')) FROM orders");

    assertThat(result.outcome()).isEqualTo(CheckOutcome.ERROR);
    assertThat(result.message()).contains("the xpath functions print parts of a malformed cell");
  }

  /** The settings make Spark plan the join as it would one of many gigabytes. */
  @Test
  void noLogQuotesWhatALargeJoinFailsOn() throws Exception {
    Map<String, String> large =
        Map.of(
            "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", "0",
            "spark.sql.autoBroadcastJoinThreshold", "-1");
    SparkConf defaults = SPARK.sharedState().conf();
    large.forEach(defaults::set);
    try {
      whatCannotBeComputedIsAnErrorThatNoLogQuotes(
          "SELECT count(*) FROM orders a JOIN orders b ON a.zero = b.zero WHERE int(b.text) = 1");
    } finally {
      large.keySet().forEach(defaults::remove);
    }
  }

  /** Only Spark 4 makes a filter for Parquet of it. */
  @Test
  void noLogQuotesTheResultOfASubquery() throws Exception {
    StringWriter logs = new StringWriter();
    String query = "SELECT count(*) FROM orders WHERE text = (SELECT max(text) FROM orders)";

    assertThat(brief(askLogged(query, logs))).isEqualTo("sql FAILED 2");
    assertThat(logs.toString()).contains("Reading File path");
    assertThat(logs.toString().lines()).noneMatch(line -> line.contains("secret"));
  }

  /** Copies Spark's log at INFO, and its event log. */
  private static CheckResult askLogged(String query, StringWriter logs) throws Exception {
    SparkFirehoseListener eventLog =
        new SparkFirehoseListener() {
          @Override
          public void onEvent(SparkListenerEvent event) {
            logs.write(JsonProtocol.sparkEventToJsonString(event));
          }
        };
    Logger root = (Logger) LogManager.getRootLogger();
    Appender console = root.getAppenders().get("console");
    Appender capture = WriterAppender.newBuilder().setName("capture").setTarget(logs).build();
    Level level = root.getLevel();
    capture.start();
    root.addAppender(capture);
    root.removeAppender(console);
    Configurator.setRootLevel(Level.INFO);
    SPARK.sparkContext().addSparkListener(eventLog);
    CheckResult result;
    try {
      result = ask(orders, Property.string("text"), query);
      SPARK.sparkContext().listenerBus().waitUntilEmpty();
    } finally {
      SPARK.sparkContext().removeSparkListener(eventLog);
      Configurator.setRootLevel(level);
      root.addAppender(console);
      root.removeAppender(capture);
    }
    return result;
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '"',
      textBlock =
          """
          SELECT sum(CAST(big AS DECIMAL(38, 0))) FROM orders => 18397530864219753086
          SELECT max(wide + 0.000000000000000001) FROM orders => 9876543210987654321.000000000000000001
          SELECT count(*) FROM orders WHERE try_cast(text AS INT) IS NULL AND try_add(small, 1) IS NULL => 2
          SELECT count(*) FROM orders WHERE CASE WHEN zero = 0 THEN true ELSE big / zero > 1 END => 2
          SELECT zero + 1 + count(DISTINCT length(text)) FROM orders GROUP BY zero + 1 => 2
          SELECT count(*) FROM orders a WHERE zero + 1 NOT IN (SELECT zero * 2 FROM orders) AND EXISTS (SELECT 1 FROM orders b WHERE b.small - 1 = a.small - 1) => 2
          SELECT avg(CAST(zero + 0.5 AS DECIMAL(38, 18))) + percentile(zero + 1, 0.5) FILTER (WHERE -zero = 0) FROM orders => 1.5
          SELECT sum(n) FROM (SELECT explode(transform(list, x -> x + zero + 1)) AS n FROM orders) => 10
          SELECT max(n) FROM (SELECT sum(zero + 2) OVER (PARTITION BY upper(text)) + 1 AS n FROM orders) => 5
          WITH once AS (SELECT text, reflect('java.util.UUID', 'randomUUID') AS id, count(*) FROM orders GROUP BY text) SELECT count(*) FROM once a JOIN once b ON a.id = b.id => 1
          SELECT count(*) FROM orders WHERE CAST(zero AS DECIMAL(38, 0)) < 0.4 + wide - wide => 2
          SELECT max(datediff(date_add(DATE '2026-01-01', zero + 3), date_sub(DATE '2026-01-01', tinyint(zero + 4)))) FROM orders => 7
          """)
  void whatCanBeComputedIsExact(String query, BigDecimal figure) {
    CheckResult result = ask(orders, Property.string("text"), query);

    assertThat(result.observed().orElse(null)).as(result.message()).isEqualByComparingTo(figure);
  }

  @Test
  void aLongExpressionIsComputed() {
    String query = "SELECT sum(1" + " + zero + 1".repeat(40) + ") FROM orders";

    assertThat(brief(ask(orders, Property.string("text"), query))).isEqualTo("sql FAILED 82");
  }

  @Test
  void numbersHeldAsTextKeepEveryDigit() {
    assertThat(
            brief(askNumbers("SELECT count(*) FROM orders WHERE v > 0", "1e-13", "0", "x", null)))
        .isEqualTo("sql FAILED 1");
    assertThat(askNumbers("SELECT sum(v) FROM orders", "1e30", "0.50").observed().orElseThrow())
        .isEqualByComparingTo("1000000000000000000000000000000.5");
  }

  @ParameterizedTest
  @CsvSource({"1e30, 1e-9", "1, Infinity"})
  void numbersThatNoDecimalHoldsAreAnErrorWhereTheyAreRead(String one, String other) {
    CheckResult result = askNumbers("SELECT count(*) FROM orders WHERE v > 1e31", one, other);

    assertThat(result.outcome()).isEqualTo(CheckOutcome.ERROR);
    assertThat(result.message()).contains("a query cannot read v, whose text has numbers");
    assertThat(brief(askNumbers("SELECT count(*) FROM orders", one, other)))
        .isEqualTo("sql FAILED 2");
  }
}

package dev.penstock.spark.internal.session;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.SparkSession;

/** Finds Spark's session and settings for a sink, which is also called outside the job. */
public final class SparkSessions {
  private SparkSessions() {}

  /** This thread's session, or else the JVM's, if it is running. */
  public static Optional<SparkSession> running() {
    return Stream.of(SparkSession.getActiveSession(), SparkSession.getDefaultSession())
        .filter(session -> session.isDefined())
        .map(session -> session.get())
        .filter(session -> !session.sparkContext().isStopped())
        .findFirst();
  }

  /** The running session's settings, or else those of {@code spark-submit} and Hadoop's files. */
  public static Configuration hadoop() {
    return running()
        .map(SparkSessions::hadoop)
        .orElseGet(() -> SparkHadoopUtil.get().newConfiguration(new SparkConf()));
  }

  public static Configuration hadoop(SparkSession spark) {
    return spark.sessionState().newHadoopConf();
  }
}

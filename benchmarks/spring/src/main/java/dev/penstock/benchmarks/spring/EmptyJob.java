package dev.penstock.benchmarks.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;

/** Launches Spring Batch's empty job on a connection pool of its own, with no Spring context. */
public final class EmptyJob implements AutoCloseable {
  /** Spring Batch's schema has no index on these foreign keys, and would slow down as it fills. */
  private static final String INDEXES =
      """
      CREATE INDEX ON batch_job_execution (job_instance_id);
      CREATE INDEX ON batch_job_execution_params (job_execution_id);
      CREATE INDEX ON batch_step_execution (job_execution_id);
      """;

  private final HikariDataSource pool = new HikariDataSource();
  private final TaskExecutorJobOperator operator = new TaskExecutorJobOperator();
  private final Job job;

  /**
   * Makes its tables in an empty database.
   *
   * @param tuned whether to add indexes, and to create runs under READ COMMITTED, where by default
   *     concurrent launches fail
   */
  public EmptyJob(String url, boolean tuned) throws Exception {
    pool.setJdbcUrl(url);
    createTables(pool, tuned);
    JdbcTransactionManager transactions = new JdbcTransactionManager(pool);
    JdbcJobRepositoryFactoryBean factory = new JdbcJobRepositoryFactoryBean();
    factory.setDataSource(pool);
    factory.setTransactionManager(transactions);
    if (tuned) {
      factory.setIsolationLevelForCreateEnum(Isolation.READ_COMMITTED);
    }
    factory.afterPropertiesSet();
    JobRepository repository = factory.getObject();
    operator.setJobRepository(repository);
    operator.setJobRegistry(new MapJobRegistry());
    operator.afterPropertiesSet();
    job = define(repository, transactions);
  }

  /** Runs it for a key that is new, and returns whether it completed. */
  public boolean launch(long key) throws Exception {
    return operator
            .start(job, new JobParametersBuilder().addLong("key", key).toJobParameters())
            .getStatus()
        == BatchStatus.COMPLETED;
  }

  @Override
  public void close() {
    pool.close();
  }

  static Job define(JobRepository repository, PlatformTransactionManager transactions) {
    return new JobBuilder("empty", repository)
        .start(
            new StepBuilder("nothing", repository)
                .tasklet((contribution, chunk) -> RepeatStatus.FINISHED, transactions)
                .build())
        .build();
  }

  private static void createTables(DataSource database, boolean indexed) {
    ResourceDatabasePopulator scripts =
        new ResourceDatabasePopulator(
            new ClassPathResource("org/springframework/batch/core/schema-postgresql.sql"));
    if (indexed) {
      scripts.addScript(new ByteArrayResource(INDEXES.getBytes(UTF_8)));
    }
    scripts.execute(database);
  }
}

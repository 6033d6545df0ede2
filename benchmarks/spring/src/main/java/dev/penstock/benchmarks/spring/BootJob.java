package dev.penstock.benchmarks.spring;

import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.PlatformTransactionManager;

/** The same job as a Spring Boot application, which runs it once and exits with its status. */
@SpringBootApplication(proxyBeanMethods = false)
public class BootJob {
  public static void main(String[] args) {
    System.exit(SpringApplication.exit(SpringApplication.run(BootJob.class, args)));
  }

  @Bean
  Job job(JobRepository repository, PlatformTransactionManager transactions) {
    return EmptyJob.define(repository, transactions);
  }
}
